import { beforeAll, expect, test } from "vitest";
import { cisResultOf } from "../support/cis.ts";
import { awaitPhase, etcdVoters, eventually, KUBEADM_UPGRADE, NO_ADDONS } from "../support/cluster.ts";
import {
  expectPodsToMeet,
  expectToReturnFromRestart,
  expectToSurviveLossOf,
  HOSTS,
  holderOfVip,
  listOf,
  on,
  operatorOf,
  startWebServers,
  stateOf,
  VIP,
} from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { expectHidden, plantSecret } from "../support/secrets.ts";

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
    user.try([
      "apply",
      "-f",
      file({ servers: listOf(...servers), agents: listOf(...agents), files, api, ...NO_ADDONS }),
      ...flags,
    ]);
  const expectData = async () => expect((await user.get("configmap", "precious")).data).toEqual({ data: "kept" });
  const succeeds = ({ status, stderr }) => expect(status, stderr).toBe(0);
  let bare: string[];
  let api = {};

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
    expect(applied.stderr).toMatch(/containerd: trying again after: .*connection/);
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
    for (const host of ["host2", "host4"]) await user.quorate("exec", "prod", host, "--", ...KUBEADM_UPGRADE);
  });

  test("hide a Secret's value, and pass the CIS benchmark's checks", async () => {
    await expectHidden(user, "prod", "host2", await plantSecret(user, "password"));
    expect(await cisResultOf(user, "host2", "server")).toEqual({ checks: 65, failed: [] });
    expect(await cisResultOf(user, "host4", "agent")).toEqual({ checks: 12, failed: [] });
  });

  test("show no key in a process list, a journal, the daemon's log or an event", async () => {
    const seen = await Promise.all(ALL.map((host) => on(host, "ps -eww -o args; journalctl")));
    const files = [...user.homeFiles()]
      .filter(([path]) => !path.endsWith("clusters/prod.json"))
      .map(([, content]) => content);
    // The second is the start of any PEM file in base64, as a kubeconfig has it.
    expect([...seen, ...files].filter((text) => /PRIVATE KEY|LS0tLS1CRUdJTi/.test(text))).toEqual([]);
  });

  test("stay writable through the forwarded port, and miss no lease, with the first server cut off", async () => {
    await expectToSurviveLossOf(user, "host1", "host4");
    await awaitPhase(user, "prod", "Ready");
  });

  test("move to a floating address, and stay writable there, and miss no lease, with its holder cut off", async () => {
    api = { vip: VIP };
    succeeds(await apply(SERVERS, ["host4"], "--yes"));
    expect(await user.json("status", "prod")).toMatchObject({ phase: "Ready", endpoint: `https://${VIP}:6443` });
    await expectToSurviveLossOf(user, await holderOfVip(SERVERS), "host4");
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
      stderr: expect.stringMatching(/removes host1, host3, host4.*PersistentVolumes are lost: disk.*--yes/s),
    });
    expect(await apply(["host1", "host2"], ["host4"], "--yes")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--allow-even"),
    });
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
});
