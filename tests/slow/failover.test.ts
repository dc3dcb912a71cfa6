import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { awaitPhase, etcdMembers, etcdVoters, eventually, serversOf, timeToWrite } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { attempt, docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-failover";
const SERVERS = serversOf(NAME, 3);

describeWith(CLUSTERS, "three servers that fail", () => {
  const user = userForSuite();

  beforeAll(() => user.quorate("create", NAME, "--servers", "3"));

  test.each(SERVERS)("take writes within 15 s of losing %s, and take it back", async (server) => {
    await docker("stop", "--time", "0", server);
    expect(await timeToWrite(user, server)).toBeLessThan(15_000);

    await eventually(async () => {
      const status = await user.json("status", NAME);
      expect(status).toMatchObject({ phase: "Degraded", faultTolerance: 0 });
      expect(status.nodes.filter(({ ready }) => !ready)).toMatchObject([{ name: server, machine: "stopped" }]);
    }, 20_000);

    await docker("start", server);
    expect(await awaitPhase(user, NAME, "Ready")).toMatchObject({ faultTolerance: 1 });
  });

  test("return by themselves, at the same port, when all restart in reverse order", async () => {
    const containers = [`${NAME}-balancer`, ...SERVERS];
    await docker("stop", "--time", "0", ...containers);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Stopped", faultTolerance: null });
    for (const container of containers.toReversed()) await docker("start", container);
    await awaitPhase(user, NAME, "Ready");
    await user.kubectl("get", "configmap", ...SERVERS);
  });

  test("never serve an empty cluster from a first server whose etcd data is emptied", async () => {
    const [first, second] = SERVERS;
    const wipe = "systemctl stop kubelet; pkill -KILL -x etcd; rm -rf /var/lib/etcd/member";
    await docker("exec", first, "bash", "-c", wipe);
    await docker("restart", "--time", "0", first);

    // Its etcd has tried and given up, and would do so for ever.
    const lastWords = () => docker("exec", first, "bash", "-c", "cat /var/log/pods/kube-system_etcd-*/etcd/*.log");
    await eventually(async () => expect(await lastWords()).toMatch(/"level":"(fatal|panic)"/));
    for (let round = 0; round < 10; round++) {
      const direct = await attempt("docker", [
        "exec",
        first,
        "curl",
        "-skf",
        "-m",
        "1",
        "https://127.0.0.1:6443/readyz",
      ]);
      expect(direct.status).not.toBe(0);
      expect((await user.get("configmap", ...SERVERS)).items).toHaveLength(3);
      await sleep(500);
    }

    const status = await user.json("status", NAME);
    expect(status).toMatchObject({ phase: "Degraded", faultTolerance: 0 });
    expect(status.nodes).toContainEqual(expect.objectContaining({ name: first, reason: "EtcdUnhealthy" }));
    const { status: exit, stderr } = await user.try(["apply", NAME]);
    expect([exit, stderr]).toEqual([
      2,
      expect.stringContaining(`${first} has voted in etcd, but its etcd data is gone`),
    ]);
    expect(await etcdVoters(second)).toEqual(SERVERS);
  });

  test("take that server back, under its name and address, as a new member", async () => {
    const memberOfFirst = async () => (await etcdMembers(SERVERS[1])).find(({ name }) => name === SERVERS[0]);
    const { ID, ...old } = await memberOfFirst();
    await user.quorate("repair", NAME, "--yes");
    expect(await memberOfFirst()).toEqual({ ...old, ID: expect.not.stringContaining(ID) });
    expect(await etcdVoters(SERVERS[0])).toEqual(SERVERS);
    await user.kubectl("get", "configmap", ...SERVERS);
  });
});
