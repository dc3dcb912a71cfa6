// A cluster's life, with one `kill -9` in each of its operations.

import { expect, test } from "vitest";
import { awaitEvent, destroy, engineContents, etcdVoters, serversOf } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { typeOfStep } from "../support/steps.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-crashes";
const SERVERS = serversOf(NAME, 3);

/** Each point is a victim, a step's type, and the start of that step's message. */
const LIVES = [
  {
    create: ["daemon", "etcd.init", "started"],
    shrink: ["daemon", "etcd.leave", "started"],
    grow: ["nats-server", "etcd.join", "is a learner"],
    repair: ["daemon", "machine.release", "succeeded"],
  },
  {
    create: ["daemon", "machine.ensure", "started"],
    shrink: ["daemon", "snapshot.save", "started"],
    grow: ["daemon", "etcd.join", "is a learner"],
    repair: ["daemon", "etcd.leave", "started"],
  },
  {
    create: ["daemon", "etcd.join", "succeeded"],
    shrink: ["nats-server", "etcd.leave", "started"],
    grow: ["daemon", "kubeadm.configure", "started"],
    repair: ["daemon", "etcd.join", "is a learner"],
  },
  {
    create: ["nats-server", "api.start", "started"],
    shrink: ["daemon", "endpoint.leave", "started"],
    grow: ["daemon", "api.start", "succeeded"],
    repair: ["nats-server", "node.delete", "started"],
  },
  {
    create: ["daemon", "kube-proxy.install", "started"],
    shrink: ["daemon", "machine.release", "started"],
    grow: ["daemon", "kubelet.start", "started"],
    repair: ["daemon", "machine.ensure", "started"],
  },
];

function describeLife(points) {
  const user = userForSuite();
  let before = [];

  async function survive([victim, type, message], args, servers) {
    await user.quorate("daemon", "start");
    const { pid, nats } = await user.json("daemon", "status");
    const { id } = (await user.json(...args, "--yes", "--detach")).operation;
    await awaitEvent(
      user,
      NAME,
      (event) => event.operation === id && typeOfStep(event.step) === type && event.message === message,
    );
    process.kill(victim === "daemon" ? pid : nats.pid, "SIGKILL");
    const killedAt = new Date().toISOString();

    const { operation } = await user.json("wait", NAME);
    expect(operation).toMatchObject({ id, state: "succeeded" });
    expect(operation.endedAt > killedAt).toBe(true);
    const after = await user.json("daemon", "status");
    expect([after.pid === pid, after.nats.pid === nats.pid]).toEqual([victim !== "daemon", false]);

    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", notes: [] });
    expect(await etcdVoters(servers[0])).toEqual(servers);
    expect((await user.get("nodes")).items.map(({ metadata }) => metadata.name)).toEqual(servers);
  }
  const when = ([victim, type, message]) => `${victim} is killed at "${type}: ${message}"`;

  test(`is created, though ${when(points.create)}`, async () => {
    before = await engineContents();
    await survive(points.create, ["create", NAME, "--servers", "3"], SERVERS);
    await user.kubectl("create", "configmap", "kept");
  });

  test(`shrinks, though ${when(points.shrink)}`, () =>
    survive(points.shrink, ["scale", NAME, "--servers", "1"], SERVERS.slice(0, 1)));

  test(`grows, though ${when(points.grow)}`, () => survive(points.grow, ["scale", NAME, "--servers", "3"], SERVERS));

  test(`is repaired, though ${when(points.repair)}`, async () => {
    await destroy(SERVERS[0]);
    await survive(points.repair, ["repair", NAME], SERVERS);
  });

  test("has kept its data, and leaves nothing behind", async () => {
    await user.kubectl("get", "configmap", "kept");
    await user.quorate("delete", NAME, "--yes");
    expect(await engineContents()).toEqual(before);
  });
}

for (const [index, points] of LIVES.entries())
  describeWith(CLUSTERS, `cluster ${index + 1} of ${LIVES.length}`, () => describeLife(points));
