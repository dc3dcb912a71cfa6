import { beforeAll, expect, test } from "vitest";
import { awaitPhase, etcdVoters, eventually } from "../support/cluster.ts";
import {
  cutOff,
  expectPodsToMeet,
  expectToReturnFromRestart,
  expectToSurviveLossOf,
  HOSTS,
  listOf,
  NET,
  on,
  operatorOf,
  startWebServers,
  stateOf,
} from "../support/hosts.ts";
import { expectToLoadImage } from "../support/images.ts";
import { describeWith } from "../support/needs.ts";

const SERVERS = ["host1", "host2", "host3"];
const ALL = [...SERVERS, "host4"];
const OWN_RULE = "iptables -A INPUT -p tcp --dport 9 -j DROP";

describeWith(HOSTS, "bare hosts behind a bastion", () => {
  const { user, file } = operatorOf(4);
  const files = [
    { source: "motd", path: "/etc/motd" },
    { source: "motd", path: "/srv/new folder/motd" },
  ];
  const apply = (servers, agents, ...flags) =>
    user.try(["apply", "-f", file({ servers: listOf(...servers), agents: listOf(...agents), files }), ...flags]);
  const expectData = async () => expect((await user.get("configmap", "precious")).data).toEqual({ data: "kept" });
  const succeeds = ({ status, stderr }) => expect(status, stderr).toBe(0);
  let bare: string[];

  beforeAll(async () => {
    user.write("motd", "ours\n");
    await on("host2", `mkdir -p /etc/cni/net.d; ${OWN_RULE}`);
    bare = await Promise.all(ALL.map(stateOf));
  });

  test("become one server, also when the connection drops in the middle of the upload", async () => {
    const applying = apply(["host1"], []);
    await eventually(() => on("host1", "test -f /var/lib/quorate/bundle/bin/kubeadm"));
    await on("bastion", "pkill -KILL sshd-session");
    const applied = await applying;
    succeeds(applied);
    expect(applied.stderr).toMatch(/install: trying again after: .*connection/);
    await user.kubectl("create", "configmap", "precious", "--from-literal=data=kept");
  });

  test("are refused to another cluster", async () => {
    const { status, stderr } = await user.try(["apply", "-f", file({ name: "other", servers: listOf("host1") })]);
    expect([status, stderr]).toEqual([
      2,
      expect.stringContaining("host1 is claimed as the node host1 of another cluster, prod"),
    ]);
  });

  test("grow to three servers and an agent, in whatever order they are then listed", async () => {
    succeeds(await apply(SERVERS, ["host4"]));
    expect(await etcdVoters("host1")).toEqual(SERVERS);
    await expectData();
    await startWebServers(user);
    await expectPodsToMeet((...args) => user.kubectl(...args), 4);
    expect(JSON.parse((await apply(SERVERS.toReversed(), ["host4"], "--json")).stdout).operation).toMatchObject({
      state: "succeeded",
      steps: 0,
    });
    for (const host of ["host2", "host4"])
      await user.quorate("exec", "prod", host, "--", "kubeadm", "upgrade", "node", "--dry-run");
  });

  test("run an image that was loaded from Docker", () => expectToLoadImage(user, "prod", ALL));

  test("show no key in a process list, a journal, the daemon's log or an event", async () => {
    const seen = await Promise.all(ALL.map((host) => on(host, "ps -eww -o args; journalctl")));
    const files = [...user.homeFiles()]
      .filter(([path]) => !path.endsWith("clusters/prod.json"))
      .map(([, content]) => content);
    // The second is the start of any PEM file in base64, as a kubeconfig has it.
    expect([...seen, ...files].filter((text) => /PRIVATE KEY|LS0tLS1CRUdJTi/.test(text))).toEqual([]);
  });

  test.each(SERVERS)("stay writable through the forwarded port, and miss no lease, with %s cut off", async (server) => {
    await expectToSurviveLossOf(user, server, "host4");
    await awaitPhase(user, "prod", "Ready");
  });

  test("bring back the cluster and its pod network after a restart, with the daemon stopped", async () => {
    await expectToReturnFromRestart(user, ALL);
    await awaitPhase(user, "prod", "Ready");
  });

  test("show what shrinking would lose, and do not shrink unasked", async () => {
    const nodeAffinity = {
      required: {
        nodeSelectorTerms: [
          { matchExpressions: [{ key: "kubernetes.io/hostname", operator: "In", values: ["host4"] }] },
        ],
      },
    };
    const spec = {
      capacity: { storage: "1Mi" },
      accessModes: ["ReadWriteOnce"],
      local: { path: "/tmp" },
      nodeAffinity,
    };
    await user.kubectl(
      "apply",
      "-f",
      user.write("volume.yaml", { apiVersion: "v1", kind: "PersistentVolume", metadata: { name: "disk" }, spec }),
    );

    const { steps, lostVolumes } = JSON.parse((await apply(["host2"], [], "--dry-run", "--json")).stdout);
    expect(lostVolumes).toEqual(["disk"]);
    expect([
      steps[0].survives,
      ...steps.filter(({ holds }) => holds).map(({ node, survives }) => [node, survives]),
    ]).toEqual([1, ["host1", 0], ["host3", 0]]);
    expect(await apply(["host2"], [])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/PersistentVolumes disk[\s\S]*removes host1, host3, host4.*\n.*--yes/),
    });
    expect(await apply(["host1", "host2"], ["host4"], "--yes")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--allow-even"),
    });
  });

  test("keep a node whose pod a disruption budget holds, and take it back into use", async () => {
    const pod = { spec: { nodeName: "host4", terminationGracePeriodSeconds: 0 } };
    await user.kubectl(
      "run",
      "held",
      "--image=docker.io/library/busybox:stable",
      `--overrides=${JSON.stringify(pod)}`,
      "--command",
      "--",
      "sleep",
      "3600",
    );
    await user.kubectl("create", "pdb", "keeper", "--selector=run=held", "--min-available=1");
    await user.kubectl("wait", "--for=condition=Ready", "pod/held", "--timeout=60s");

    expect(await apply(SERVERS, [], "--yes", "--timeout", "12s")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/default\/held stays: .*disruption budget/),
    });
    expect((await user.get("node", "host4")).spec.unschedulable).toBe(true);
    succeeds(await apply(SERVERS, ["host4"]));
    expect((await user.get("node", "host4")).spec).toEqual({
      podCIDR: expect.any(String),
      podCIDRs: expect.any(Array),
    });
    await user.kubectl("delete", "pdb", "keeper");
  });

  test("shrink to one server that is not the first, and are as they were once they have left", async () => {
    succeeds(await apply(["host2"], [], "--yes"));
    expect(await etcdVoters("host2")).toEqual(["host2"]);
    expect(await user.kubectl("get", "nodes", "-o", "name")).toBe("node/host2");
    await expectData();
    expect(await on("host2", "ip route show proto 177")).toBe("");
    expect(await user.json("status", "prod")).toMatchObject({ phase: "Ready" });

    // The restart lost it.
    await on("host2", OWN_RULE);
    await user.quorate("delete", "prod", "--yes");
    for (const [index, host] of ALL.entries()) expect(await stateOf(host), host).toBe(bare[index]);
  });

  test("then take a new cluster, with a floating address", async () => {
    const { cluster } = await user.json(
      "apply",
      "-f",
      file({ api: { vip: `${NET}.100` }, servers: listOf(...SERVERS), agents: listOf("host4") }),
    );
    expect(cluster).toMatchObject({ phase: "Ready", endpoint: `https://${NET}.100:6443` });
    await startWebServers(user);
  });

  test("stay writable at that address, and miss no lease, as each server is cut off, the holder first", async () => {
    const holders = async () =>
      (
        await Promise.all(
          SERVERS.map(async (host) => ((await on(host, `ip address show to ${NET}.100`)) ? [host] : [])),
        )
      ).flat();
    for (const left = new Set(SERVERS); left.size > 0; ) {
      await eventually(async () => expect(await holders()).toHaveLength(1));
      const [holder] = await holders();
      const server = left.has(holder) ? holder : [...left][0];
      await expectToSurviveLossOf(user, server, "host4");
      await awaitPhase(user, "prod", "Ready");
      left.delete(server);
    }
  });

  test("bring that cluster back after a restart too", async () => {
    await expectToReturnFromRestart(user, ALL);
    await awaitPhase(user, "prod", "Ready");
  });

  test("let a dead server go, but not a live one in its stead, and are named when a delete cannot reach them", async () => {
    const without = (servers) =>
      user.try([
        "apply",
        "--yes",
        "--allow-even",
        "-f",
        file({ api: { vip: `${NET}.100` }, servers: listOf(...servers), agents: listOf("host4") }),
      ]);
    const heal = await cutOff("host1");
    await on("bastion", "pkill -KILL sshd-session");
    expect(await without(["host1", "host2"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("host1 is unreachable"),
    });
    expect(await without(["host2", "host3"])).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/host1 has left, but keeps all its files.*uninstall/),
    });
    expect(await etcdVoters("host2")).toEqual(["host2", "host3"]);
    await heal();
    await on("host1", "/etc/quorate/uninstall");

    await on("host4", "systemctl stop ssh; pkill -KILL sshd-session");
    expect(await user.try(["delete", "prod", "--yes"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/not released: host4.*\n.*quorate forget prod/),
    });
    await on("host4", "systemctl start ssh");
    expect(await user.json("forget", "prod", "--yes")).toEqual({ forgotten: true, stillClaimed: [] });
    await on("host4", "test ! -e /etc/quorate/owner; systemctl is-active kubelet");
    for (const host of SERVERS) await on(host, `test ! -e /etc/kubernetes; test -z "$(ip address show to ${NET}.100)"`);
  });
});
