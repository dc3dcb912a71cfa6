import { beforeAll, expect, test } from "vitest";
import { etcdVoters, eventually, expectVersion, killDaemonAt, serversOf } from "../support/cluster.ts";
import { BUNDLE, EARLIER, HOSTS, LATEST, listOf, on, operatorOf } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { typeOfStep } from "../support/steps.ts";
import { deployWeb, keepTrying, underWrites } from "../support/traffic.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-upgrade";
const SERVERS = serversOf(NAME, 3);

describeWith([...CLUSTERS, "the lab"], "three servers and an agent on Docker", () => {
  const user = userForSuite();
  const upgrade = ["upgrade", NAME, "--kubernetes-version", LATEST, "--bundle", BUNDLE];

  const driver = { image: `quorate-lab/node:${EARLIER}` };

  beforeAll(async () => {
    await user.quorate("create", "-f", user.write("cluster.yaml", { name: NAME, driver, servers: 3, agents: 1 }));
  });

  test.each([
    ["v1.99.1", "knows no release"],
    ["v1.33.1", "cannot go back"],
  ])("refuse %s", async (version, why) => {
    const result = await user.try(["upgrade", NAME, "--kubernetes-version", version]);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(why) });
  });

  test("are not upgraded while one is down", async () => {
    await docker("kill", SERVERS[1]);
    expect(await user.try(upgrade)).toMatchObject({ status: 2, stderr: expect.stringContaining("not healthy") });
    await user.quorate("start", NAME);
  });

  test("are upgraded under writes, with a Deployment serving throughout, though the daemon is killed", async () => {
    const address = await deployWeb(user);
    const bare = ["bare", "--image=docker.io/library/busybox:stable", "--command", "--", "sleep", "9999"];
    await user.kubectl("run", ...bare);
    const { steps } = await user.json(...upgrade, "--dry-run");
    expect(typeOfStep(steps[0])).toBe("snapshot.save");
    await expectVersion(user, EARLIER, 4);

    let failures = 0;
    const stop = keepTrying((count) =>
      docker("exec", SERVERS[count % 3], "curl", "-sSf", "-m", "2", address).catch(() => void failures++),
    );
    await underWrites(user, NAME, async () => {
      const { operation } = await user.json(...upgrade, "--detach");
      const changed = [];
      await killDaemonAt(user, NAME, operation, ({ seq, type, step }) => {
        if (type === "step.started" && typeOfStep(step) === "node.update" && !changed.includes(seq)) changed.push(seq);
        return changed.length === 2;
      });
    }).finally(stop);
    const { succeeded } = await stop();
    expect([failures, succeeded.length > 100]).toEqual([0, true]);

    await expectVersion(user, LATEST, 4);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", kubernetesVersion: LATEST, notes: [] });
    expect((await user.json("snapshot", "list", NAME)).snapshots.map(({ reason }) => reason)).toEqual(["upgrade"]);
    expect((await user.json(...upgrade)).operation.steps).toBe(0);
    expect((await user.get("pod", "bare")).status.phase).toBe("Running");
  });

  test("are a cluster that kubeadm would upgrade further", async () => {
    const plan = [
      "upgrade",
      "plan",
      LATEST,
      "--ignore-preflight-errors",
      "CoreDNSUnsupportedPlugins,SystemVerification",
    ];
    expect(await docker("exec", SERVERS[0], "kubeadm", ...plan)).toContain(`Cluster version: ${LATEST.slice(1)}`);
  });

  test("give the new version to a server that is made from the old image", async () => {
    await user.quorate("repair", NAME, "--replace", SERVERS[0], "--yes");
    expect(await etcdVoters(SERVERS[0])).toEqual(SERVERS);
    await expectVersion(user, LATEST, 4);
  });

  test("keep the new version when the snapshot from before it is restored", async () => {
    const { id } = (await user.json("snapshot", "list", NAME)).snapshots.find(({ reason }) => reason === "upgrade");
    await user.quorate("snapshot", "restore", NAME, id, "--yes");
    await expectVersion(user, LATEST, 4);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", notes: [] });
  });

  test("go back to the earlier version when that snapshot is restored with no record", async () => {
    const { id } = (await user.json("snapshot", "list", NAME)).snapshots.find(({ reason }) => reason === "upgrade");
    await user.quorate("forget", NAME, "--yes");
    const kubernetes = { bundle: `${process.env.LAB_BUNDLES}/${EARLIER}.tar` };
    const file = user.write("earlier.yaml", { name: NAME, driver, kubernetes });
    await user.quorate("snapshot", "restore", NAME, id, "-f", file, "--yes");
    await eventually(() => expectVersion(user, EARLIER, 4));
  });
});

describeWith([...CLUSTERS, ...HOSTS], "a server and two agents on hosts", () => {
  const { user, file } = operatorOf(3);
  const hosts = { servers: listOf("host1"), agents: listOf("host2", "host3") };

  test("are upgraded by an apply, which says first that the API goes down, with both agents at once", async () => {
    const bundle = `${process.env.LAB_BUNDLES}/${EARLIER}.tar`;
    await user.quorate("create", "-f", file({ ...hosts, kubernetes: { bundle } }));
    const later = file({ ...hosts, kubernetes: { version: LATEST, bundle: BUNDLE }, maxUnavailable: 2 });
    expect(await user.try(["apply", "-f", later])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("takes its API down"),
    });
    const { operation } = await user.json("apply", "-f", later, "--yes");
    await expectVersion(user, LATEST, 3);
    const ofAgents = (await user.json("events", "prod")).events.filter(
      (event) => event.operation === operation.id && event.type === "step.started" && event.step.node?.match(/[23]/),
    );
    expect(
      ofAgents
        .slice(0, 2)
        .map(({ step }) => step.node)
        .sort(),
    ).toEqual(["host2", "host3"]);
  });

  test("stay as they were after a dead endpoint or a bad kubelet setting, and then move to a floating address", async () => {
    const wrong = file({ ...hosts, api: { endpoint: "192.168.77.99:6443" } });
    expect(await user.try(["apply", "-f", wrong, "--yes"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("to reach the API at https://192.168.77.99:6443"),
    });
    expect((await user.json("status", "prod")).notes).toEqual([]);

    const kubeadm = { kubeletConfiguration: { cpuManagerPolicy: "no-such-policy" } };
    const broken = await user.try([
      "apply",
      "-f",
      file({ ...hosts, api: { vip: "192.168.77.100" }, kubeadm }),
      "--yes",
    ]);
    expect(broken).toMatchObject({ status: 1, stderr: expect.stringMatching(/no-such-policy.*undone on host1/s) });
    expect(await on("host1", "ip -brief address")).not.toContain("192.168.77.100");
    expect(await user.json("status", "prod")).toMatchObject({ phase: "Ready", notes: [] });

    await user.quorate("apply", "-f", file({ ...hosts, api: { vip: "192.168.77.100" } }), "--yes");
    expect(await user.json("status", "prod")).toMatchObject({
      phase: "Ready",
      endpoint: "https://192.168.77.100:6443",
    });
    expect(await on("host2", "cat /etc/kubernetes/kubelet.conf; ls /etc/systemd/system")).toMatch(
      /^(?!.*quorate-balancer).*192\.168\.77\.100/s,
    );
    expect(await user.kubectl("get", "configmap", "kube-proxy", "-n", "kube-system", "-o", "yaml")).not.toContain(
      "7443",
    );
  });
});
