import { beforeAll, expect, test } from "vitest";
import { awaitPhase, etcdVoters } from "../support/cluster.ts";
import {
  cutOff,
  expectToReturnFromRestart,
  expectToSurviveLossOf,
  HOSTS,
  holderOfVip,
  listOf,
  on,
  operatorOf,
  startWebServers,
  VIP,
} from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";

const SERVERS = ["host1", "host2", "host3"];
const ALL = [...SERVERS, "host4"];

describeWith(HOSTS, "three servers and an agent on hosts", () => {
  const { user, file } = operatorOf(4);
  const apply = (servers, agents, ...flags) =>
    user.try(["apply", "-f", file({ servers: listOf(...servers), agents: listOf(...agents) }), ...flags]);
  const succeeds = ({ status, stderr }) => expect(status, stderr).toBe(0);

  beforeAll(async () => {
    succeeds(await apply(SERVERS, ["host4"]));
    await startWebServers(user);
  });

  test.each(SERVERS)("stay writable through the forwarded port, and miss no lease, with %s cut off", async (server) => {
    await expectToSurviveLossOf(user, server, "host4");
    await awaitPhase(user, "prod", "Ready");
  });

  test("bring back the cluster and its pod network after a restart, with the daemon stopped", async () => {
    await expectToReturnFromRestart(user, ALL);
    await awaitPhase(user, "prod", "Ready");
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

  test("then take a new cluster, with a floating address", async () => {
    await user.quorate("delete", "prod", "--yes");
    const { cluster } = await user.json(
      "apply",
      "-f",
      file({ api: { vip: VIP }, servers: listOf(...SERVERS), agents: listOf("host4") }),
    );
    expect(cluster).toMatchObject({ phase: "Ready", endpoint: `https://${VIP}:6443` });
    await startWebServers(user);
  });

  test("stay writable at that address, and miss no lease, as each server is cut off, the holder first", async () => {
    for (const left = new Set(SERVERS); left.size > 0; ) {
      const holder = await holderOfVip(SERVERS);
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
        file({ api: { vip: VIP }, servers: listOf(...servers), agents: listOf("host4") }),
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
    for (const host of SERVERS) await on(host, `test ! -e /etc/kubernetes; test -z "$(ip address show to ${VIP})"`);
  });
});
