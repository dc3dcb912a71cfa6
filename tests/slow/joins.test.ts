import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { awaitEvent, ETCD_CURL, etcdMembers, etcdVoters, serversOf } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { typeOfStep } from "../support/steps.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-joins";
const SERVERS = serversOf(NAME, 5);

describeWith(CLUSTERS, "five servers, of which the first is slowed", () => {
  const user = userForSuite();
  const lists = [];

  beforeAll(async () => {
    await user.quorate(
      "apply",
      "-f",
      user.write("cluster.yaml", { name: NAME, servers: 5, api: { sans: ["k8s.example.com", "192.0.2.10"] } }),
      "--detach",
    );
    await awaitEvent(
      user,
      NAME,
      ({ type, step }) => type === "step.succeeded" && step?.id === `${SERVERS[0]}: machine.ensure`,
    );
    await docker("update", "--cpus", "0.5", SERVERS[0]);

    let creating = true;
    const watching = (async () => {
      for (; creating; await sleep(300)) lists.push(await etcdMembers(SERVERS[0]).catch(() => []));
    })();
    await user.quorate("wait", NAME).finally(() => {
      creating = false;
    });
    await watching;
  });

  test("join one learner at a time, and each as a learner first", async () => {
    expect(Math.max(...lists.map((members) => members.filter(({ isLearner }) => isLearner).length))).toBe(1);
    expect(lists.flat().filter(({ name, isLearner }) => !name && !isLearner)).toEqual([]);
    expect(await etcdVoters(SERVERS[0])).toEqual(SERVERS);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", faultTolerance: 2 });

    // etcd would refuse a second learner itself, so the joins must also never have raced.
    const joins = (await user.json("events", NAME)).events.filter(
      ({ type, step }) => typeOfStep(step) === "etcd.join" && type !== "step.progress",
    );
    const order = [...new Set(joins.map(({ step }) => step.node))];
    expect(order.toSorted()).toEqual(SERVERS.slice(1));
    expect(joins.map(({ step, type }) => [step.node, type])).toEqual(
      order.flatMap((server) => [
        [server, "step.started"],
        [server, "step.succeeded"],
      ]),
    );
  });

  test("each verify under their name, their address, the endpoint and the extra names", async () => {
    const { nodes } = await user.json("status", NAME);
    const endpoint = await docker(
      "inspect",
      "--format",
      "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}",
      `${NAME}-balancer`,
    );
    for (const { name, address } of nodes) {
      const via = (port, hosts) =>
        hosts.flatMap((host) => [
          "--connect-to",
          `${host}:${port}:${address}:${port}`,
          `https://${host}:${port}/version`,
        ]);
      const apiNames = [
        name,
        address,
        endpoint,
        "127.0.0.1",
        "localhost",
        "kubernetes.default.svc",
        "10.96.0.1",
        "k8s.example.com",
        "192.0.2.10",
      ];
      const api = await docker(
        "exec",
        SERVERS[1],
        "curl",
        "-sSf",
        "--fail-early",
        "--cacert",
        "/etc/kubernetes/pki/ca.crt",
        ...via(6443, apiNames),
      );
      expect(api.match(/gitVersion/g)).toHaveLength(apiNames.length);
      const etcd = await docker(
        "exec",
        SERVERS[1],
        ...ETCD_CURL,
        "--fail-early",
        ...via(2379, [name, address]),
        ...via(2380, [name, address]),
      );
      expect(etcd.match(/etcdserver/g)).toHaveLength(4);
    }
  });
});
