import { expect, test } from "vitest";
import { builtCluster, grown, healthy, stop } from "../cluster/cluster.fixture.ts";
import { cutOff, destroy, notReady, reporting } from "../cluster/faults.fixture.ts";
import { withNode } from "../cluster/record-access.ts";
import { damageAfter, decide, NO_DAMAGE } from "./repair-decision.ts";

const [S1, S2, S3, S4, S5] = [1, 2, 3, 4, 5].map((index) => `demo-server-${index}`);
const [A1, A2] = ["demo-agent-1", "demo-agent-2"];
const POLICY = { afterMs: 20, atMost: 2, perMs: 1000 };
const WAIT = { act: "wait" };
const cluster = builtCluster({ servers: 3, agents: 2 });
const intact = (record = cluster) => reporting(healthy(record));
const repair = (...only) => ({ act: "repair", only });

/** The decision after these probes, which are 10 apart. */
function after(probes, { record = cluster, history = [] } = {}) {
  const damage = probes.reduce(
    (before, observed, index) => damageAfter(before, record, observed, 10 * index),
    NO_DAMAGE,
  );
  return decide(POLICY, record, damage, history, 10 * (probes.length - 1));
}
const throughout = (observed, options) => after([observed, observed, observed], options);

test.each([
  ["whose machine is gone", destroy(intact(), S3), S3],
  ["that is stopped and not Ready", notReady(stop(intact(), S3), S3), S3],
  ["that neither the daemon nor the cluster can reach", notReady(cutOff(intact(), S3), S3), S3],
  ["whose kubelet is silent", notReady(intact(), A2), A2],
  ["that has no Node", { ...intact(), kubeNodes: new Map([...intact().kubeNodes].slice(0, -1)) }, A2],
])("repairs a node %s, once the grace period is over", (_what, observed, name) => {
  expect(after([observed, observed])).toEqual(WAIT);
  expect(throughout(observed)).toEqual(repair(name));
});

test.each([
  ["all is healthy", intact()],
  ["the daemon cannot reach a node that is Ready", cutOff(intact(), S3, A1)],
  ["the daemon reaches only a minority, though an agent is down", notReady(cutOff(intact(), S2, S3), A1)],
  ["an agent that it cannot reach would block a server's repair", notReady(cutOff(intact(), S3, A1), S3, A1)],
  ["it does not reach the leader", notReady(cutOff(intact(), S1), A1)],
  ["it reaches nothing", { nodes: cutOff(intact(), S1, S2, S3, A1, A2).nodes }],
  ["the driver fails", undefined],
  ["quorum is lost", reporting(destroy(intact(), S2, S3), { knowsLeader: false })],
  ["a majority answers with no leader", reporting(destroy(intact(), S3), { knowsLeader: false })],
  ["no API server answers", { ...destroy(intact(), A1), kubeNodes: undefined }],
  [
    "a Node only lacks its network",
    { ...intact(), kubeNodes: new Map([...intact().kubeNodes].map(([name]) => [name, { condition: "no-network" }])) },
  ],
])("does nothing while %s", (_what, observed) => {
  expect(throughout(observed)).toEqual(WAIT);
});

test("counts no learner towards the majority that it must see", () => {
  const observed = destroy(intact(), S3);
  observed.members[1].votes = false;
  expect(throughout(observed)).toEqual(WAIT);
});

test.each([
  ["has come back", intact()],
  ["could not be seen", undefined],
])("starts the grace period again for a node that %s", (_what, between) => {
  const down = destroy(intact(), S3);
  expect(after([down, down, between, down, down])).toEqual(WAIT);
  expect(after([down, down, between, down, down, down])).toEqual(repair(S3));
});

test.each([
  ["stopped", { stopped: true }],
  ["busy", { operation: { state: "running" } }],
  ["half recovered", { rebuild: {} }],
  ["half deleted", { stage: "deleting" }],
])("leaves a cluster alone that is %s", (_what, change) => {
  expect(throughout(destroy(intact(), S3), { record: { ...cluster, ...change } })).toEqual(WAIT);
});

test("takes servers before agents, and agents one at a time", () => {
  expect(throughout(destroy(intact(), S3, A1))).toEqual(repair(S3));
  expect(throughout(destroy(intact(), A1, A2))).toEqual(repair(A1));
});

test("takes two servers together, once both have had their grace", () => {
  const record = builtCluster({ servers: 5 });
  const [one, two] = [destroy(intact(record), S4), destroy(intact(record), S4, S5)];
  expect(after([one, two, two], { record })).toEqual(WAIT);
  expect(after([one, two, two, two], { record })).toEqual(repair(S4, S5));
});

test("clears a full database at once", () => {
  expect(after([reporting(intact(), { alarms: ["NOSPACE"] })])).toEqual(repair());
  expect(throughout(reporting(intact(), { alarms: ["CORRUPT"] }))).toEqual(WAIT);
});

test("does not finish a removal that the user has broken off", () => {
  expect(throughout(destroy(intact(), A2), { record: grown(cluster, { agents: 1 }) })).toEqual(WAIT);
});

test("takes up a parked node only once its host answers", () => {
  const record = withNode(cluster, A1, {
    leaving: { spec: { name: A1, role: "agent" }, committed: true, parked: true },
  });
  const observed = notReady(cutOff(intact(), A1), A1);
  expect(throughout(observed, { record })).toEqual(WAIT);
  observed.nodes.set(A1, { unclaimed: true });
  expect(throughout(observed, { record })).toEqual(repair(A1));
});

test("goes by the servers that serve where etcd is external", () => {
  const record = builtCluster({ servers: 3, etcd: { external: {} } });
  const without = (...names) => ({
    ...destroy(healthy(record), ...names),
    members: undefined,
    externalEtcd: new Map([["e", { ok: true, leads: true }]]),
  });
  expect(throughout(without(S3), { record })).toEqual(repair(S3));
  expect(throughout(without(S2, S3), { record })).toEqual(WAIT);
});

test("holds back at the limit, which counts only its own recent repairs of this cluster", () => {
  const earlier = (at, more) => ({
    clusterId: "id",
    requestId: "auto-repair-1",
    startedAt: new Date(at).toISOString(),
    ...more,
  });
  const given = (...history) => throughout(destroy(intact(), S3), { history });
  expect(given(earlier(-500, { state: "refused" }), earlier(-100))).toEqual({ act: "hold", only: [S3], until: 500 });
  expect(given(earlier(-980), earlier(-100))).toEqual(repair(S3));
  expect(given(earlier(-1, { clusterId: "namesake" }), earlier(-2, { requestId: "by-hand" }), earlier(-3))).toEqual(
    repair(S3),
  );
});

test("does not make the nodes of a growth that was cancelled", () => {
  const one = builtCluster({ servers: 3 });
  const down = (state) => {
    const record = { ...grown(one, { agents: 2 }), operation: { kind: "scale", state } };
    return [...damageAfter(NO_DAMAGE, record, healthy(one), 0).down.keys()];
  };
  expect([down("cancelled"), down("failed")]).toEqual([[], ["demo-agent-1", "demo-agent-2"]]);
});
