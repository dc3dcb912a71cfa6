import fc from "fast-check";
import { expect, test } from "vitest";
import { builtCluster, healthy, NO_FILES } from "../cluster/cluster.fixture.ts";
import { fault } from "../cluster/conditions.ts";
import { withNodeParked, withRemovalCommitted, withSpec } from "../cluster/membership.ts";
import { upTo } from "./graph.ts";
import { plan } from "./plan.ts";
import { assertAccountedFor, assertQuorumLost, withRecovery } from "./recovery.ts";
import { planEtcdCleanup, planRestarts, repairOf } from "./repair.ts";

const NAMES = ["a", "b", "c", "d", "e"];
const cluster = (count, more) => builtCluster({ servers: NAMES.slice(0, count).map((name) => ({ name })), ...more });
const silent = { etcd: fault("EtcdUnhealthy", "refused"), api: fault("ApiServerNotReady", "refused") };

const DAMAGE = {
  healthy: (seen) => seen,
  gone: () => ({}),
  wiped: (seen) => ({ ...seen, ...silent, facts: { ...seen.facts, etcdData: false } }),
  dead: (seen) => ({ ...seen, ...silent }),
  stopped: ({ machine }) => ({ machine: { ...machine, state: "stopped" } }),
  unreachable: ({ machine }) => ({ machine: { ...machine, state: "unreachable", why: "timed out" } }),
};

/** The cluster as it looks once the surviving members have held their election. */
function damaged(record, ...damage) {
  const observed = healthy(record);
  const up = NAMES.filter((_, index) => damage[index] === "healthy");
  const led = up.length * 2 > damage.length;
  for (const [index, what] of damage.entries())
    observed.nodes.set(NAMES[index], DAMAGE[what](observed.nodes.get(NAMES[index])));
  for (const name of up) {
    const seen = observed.nodes.get(name);
    const report = { ...seen.etcd.report, knowsLeader: led };
    Object.assign(seen, {
      etcd: { ...silent.etcd, ok: led, leads: led && name === up[0], report },
      api: { ...silent.api, ok: led },
    });
  }
  return observed;
}

const anyDamage = fc
  .constantFrom(1, 3, 5)
  .chain((size) =>
    fc.array(fc.constantFrom("healthy", "healthy", ...Object.keys(DAMAGE)), { minLength: size, maxLength: size }),
  );
const count = (damage, ...kinds) => damage.filter((what) => kinds.includes(what)).length;

test("with quorum, every dead member leaves before any replacement joins, and no healthy server is touched", () => {
  const property = fc.property(anyDamage, (damage) => {
    fc.pre(count(damage, "healthy") * 2 > damage.length && !damage.includes("stopped"));
    const record = cluster(damage.length);
    const observed = damaged(record, ...damage);
    const broken = repairOf(record, observed, {}).unhealthy.map(({ node }) => node.name);
    expect(broken).toEqual(NAMES.filter((_, index) => (damage[index] ?? "healthy") !== "healthy"));
    const { steps, later } = plan(withRemovalCommitted(record, broken), observed, NO_FILES);
    expect([...steps, ...later].filter(({ holds }) => holds).map(({ id }) => id)).toEqual([
      ...broken.map((name) => `${name}: etcd.leave`),
      ...broken.map((name) => `${name}: etcd.join`),
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("whatever the damage, repair or recover takes it, and both only where a restart may help", () => {
  const takes = (attempt) => {
    try {
      attempt();
      return true;
    } catch ({ problem }) {
      expect(problem.hint).toMatch(/quorate (repair|recover) demo/);
      return false;
    }
  };
  const property = fc.property(anyDamage, (damage) => {
    const record = cluster(damage.length);
    const observed = damaged(record, ...damage);
    const takers = [() => repairOf(record, observed, {}), () => assertQuorumLost(record, observed, [])].filter(takes);
    expect(takers.length).toBeOneOf(damage.includes("dead") ? [1, 2] : [1]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("starts a stopped server, and replaces nothing", () => {
  const repair = repairOf(cluster(3), damaged(cluster(3), "stopped", "stopped", "healthy"), {});
  expect([planRestarts(repair).map(({ id }) => id), repair.unhealthy]).toEqual([
    ["a: machine.ensure", "b: machine.ensure", "c: runtime.start"],
    [],
  ]);
});

test("replaces only what it may, and no healthy server beside a dead one", () => {
  const [record, observed] = [cluster(5), damaged(cluster(5), "gone", "wiped", "healthy", "healthy", "healthy")];
  expect(repairOf(record, observed, { only: ["b"] }).unhealthy).toMatchObject([{ node: { name: "b" } }]);
  expect(() => repairOf(record, observed, { replace: ["c"] })).toThrow("c works");
  expect(() => repairOf(cluster(1), healthy(cluster(1)), { replace: ["a"] })).toThrow("would leave no server");
});

test("tells a leader that has just lost its followers from one that the daemon cannot reach", () => {
  const alone = healthy(cluster(3));
  for (const name of ["b", "c"]) alone.nodes.set(name, {});
  expect(() => repairOf(cluster(3), alone, {})).toThrow("no quorum");
  const hidden = healthy(cluster(3));
  hidden.nodes.set("a", DAMAGE.unreachable(hidden.nodes.get("a")));
  expect(() => repairOf(cluster(3), hidden, {})).toThrow("leader that the daemon cannot reach");
});

test("replaces servers whose etcd works one at a time, and never the last", () => {
  const withDeadKubelets = (record, ...names) => {
    const observed = healthy(record);
    for (const name of names) observed.kubeNodes.get(name).condition = "not-ready";
    return observed;
  };
  const record = withRemovalCommitted(cluster(3), ["a", "b"]);
  const { steps, later } = plan(withSpec(record, record.spec), withDeadKubelets(cluster(3), "a", "b"), NO_FILES);
  expect([...steps, ...later].filter(({ holds }) => holds).map(({ id }) => id)).toEqual([
    "a: etcd.leave",
    "a: etcd.join",
  ]);

  const alone = repairOf(cluster(1), withDeadKubelets(cluster(1), "a"), {});
  expect([planRestarts(alone).map(({ id }) => id), alone.unhealthy]).toEqual([["a: runtime.start"], []]);
});

test("starts a server marked for replacement if its vote is needed", () => {
  const repair = repairOf(
    withRemovalCommitted(cluster(3), ["a"]),
    damaged(cluster(3), "stopped", "gone", "healthy"),
    {},
  );
  expect(repair.stopped).toMatchObject([{ name: "a" }]);
});

test("does not continue a recovery past a server that has stopped answering", () => {
  const record = withRecovery(cluster(3), healthy(cluster(3)), { id: "1", snapshot: "s", lost: [], stage: "decided" });
  expect(() => plan(record, damaged(cluster(3), "healthy", "unreachable", "unreachable"), NO_FILES)).toThrow(
    "cannot reach b, c",
  );
});

test("blames no server for an API that fails on all of them", () => {
  const observed = healthy(cluster(3));
  for (const seen of observed.nodes.values()) seen.api = fault("CertificateExpired", "expired");
  expect(repairOf(cluster(3), observed, {}).unhealthy).toEqual([]);
});

test("removes a stale member of its own name, and an unmanaged one only by its id", () => {
  const observed = healthy(cluster(3));
  observed.members.push(
    { id: "10", name: "a", peerUrl: "https://10.9.9.1:2380", votes: true },
    { id: "11", name: "", peerUrl: "https://10.9.9.2:2380", votes: false },
  );
  const removed = (members) => repairOf(cluster(3), observed, { members }).staleMembers.map(({ id }) => id);
  expect([removed([]), removed(["b"])]).toEqual([["10"], ["10", "11"]]);
  expect(() => removed(["1"])).toThrow("1 is the member of a");
});

test("frees a full database, and leaves a corrupt one to a snapshot", () => {
  const alarmed = (alarm) => {
    const observed = healthy(cluster(3));
    for (const { etcd } of observed.nodes.values())
      Object.assign(etcd, { ...silent.etcd, report: { ...etcd.report, alarms: [alarm] } });
    return repairOf(cluster(3), observed, {});
  };
  expect([planEtcdCleanup(alarmed("NOSPACE")).map(({ id }) => id), alarmed("NOSPACE").unhealthy]).toEqual([
    ["etcd.compact"],
    [],
  ]);
  expect(() => alarmed("CORRUPT")).toThrow("data differ");
});

test("has nothing to do for a parked host until it answers", () => {
  const record = withNodeParked({ ...cluster(3), borrowed: true }, "a");
  const observe = (damage) => ({
    ...damaged(cluster(3), damage, "healthy", "healthy"),
    members: healthy(record).members.slice(1),
  });
  expect(plan(record, observe("unreachable"), NO_FILES).steps).toEqual([]);
  expect(plan(record, observe("dead"), NO_FILES).steps.at(-1).id).toBe("a: machine.release");
});

test("restores etcd only after each old server is gone, halted or declared lost", () => {
  const property = fc.property(anyDamage, fc.boolean(), (damage, borrowed) => {
    const record = { ...cluster(damage.length), borrowed };
    const observed = damaged(record, ...damage);
    const lost = NAMES.filter((_, index) => damage[index] === "unreachable");
    fc.pre(!borrowed || lost.length < damage.length);
    if (lost.length > 0) expect(() => assertAccountedFor(record, observed, lost.slice(1))).toThrow(`reach ${lost[0]},`);
    assertAccountedFor(record, observed, lost);

    const { steps } = plan(
      withRecovery(record, observed, { id: "1", snapshot: "s", lost, stage: "decided" }),
      observed,
      NO_FILES,
    );
    expect(steps.at(-1).id).toBe("etcd.restore");
    const ends = { gone: [], unreachable: borrowed ? [] : ["machine.abandon"] };
    expect(upTo(steps, "etcd.restore").map(({ id }) => id)).toEqual(
      expect.arrayContaining(
        damage.flatMap((what, index) =>
          (ends[what] ?? ["control-plane.remove"]).map((type) => `${NAMES[index]}: ${type}`),
        ),
      ),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
