import fc from "fast-check";
import { expect, test } from "vitest";
import { builtCluster, healthy, stop } from "../cluster/cluster.fixture.ts";
import { currentMarks } from "../cluster/digests.ts";
import { UPGRADING } from "../cluster/labels.ts";
import { withSpec } from "../cluster/membership.ts";
import { nodesIn } from "../cluster/record-access.ts";
import { needsRollout, rolloutTo, withoutFailedChange, withReissue, withRollout } from "../cluster/rollout.ts";
import { rolloutFinished } from "../cluster/transitions/rollout.ts";
import { upTo } from "./graph.ts";
import { planRollback } from "./rollback.ts";
import { planRollout } from "./rollout.ts";

const UPGRADE = { kubernetes: { version: "v1.35.1" } };
const SAN = { api: { sans: ["k8s.example.com"] } };
const built = (spec) => builtCluster({ servers: 3, agents: 1, kubernetes: { version: "v1.34.3" }, ...spec });

function mark(observed, name, marks) {
  const node = observed.nodes.get(name);
  node.facts = { ...node.facts, marks: { ...node.facts.marks, ...marks } };
}

function inLine(record) {
  const observed = healthy(record);
  for (const { name, role } of nodesIn(record)) mark(observed, name, currentMarks(record, role));
  return observed;
}

function changed(record, change) {
  const spec = { ...record.spec, ...change };
  return withSpec({ ...record, roll: rolloutTo(record, spec) }, spec);
}

const nodesAt = (steps, type) => steps.filter((step) => step.type === type).map(({ node }) => node.slice(5));
const follows = (steps, later, earlier) => upTo(steps, later).some(({ id }) => id === earlier);

test("no server goes down before the last is verified, and no more agents than maxUnavailable at once", () => {
  const counts = [fc.constantFrom(1, 3, 5), fc.integer({ min: 0, max: 7 }), fc.integer({ min: 1, max: 4 })];
  const property = fc.property(...counts, (servers, agents, maxUnavailable) => {
    const record = built({ servers, agents, maxUnavailable });
    const steps = planRollout(changed(record, UPGRADE), inLine(record));
    const first = (node) => `${node.name}: ${servers + agents > 1 ? "node.drain" : "node.update"}`;
    const waitsFor = (a, b) => follows(steps, first(a), `${b.name}: update.keep`);
    const nodes = nodesIn(record);
    for (const node of nodes) {
      const beside = nodes.filter((other) => other !== node && !waitsFor(node, other) && !waitsFor(other, node));
      if (node.role === "server") expect(beside).toEqual([]);
      else expect(nodes.filter((other) => other.role === "server" && !waitsFor(node, other))).toEqual([]);
      expect(follows(steps, first(node), "snapshot.save upgrade")).toBe(true);
      expect(follows(steps, "settings.publish", `${node.name}: update.keep`)).toBe(true);
    }
    const all = nodes.filter(({ role }) => role === "agent");
    const leading = all.filter((node) => !all.some((other) => waitsFor(node, other)));
    const trailing = all.filter((node) => !all.some((other) => waitsFor(other, node)));
    expect([leading.length, trailing.length]).toEqual(Array(2).fill(Math.min(agents, maxUnavailable)));
  });
  fc.assert(property, { seed: 7, numRuns: 40 });
});

test("a change of the servers' alone leaves the agents be, drains nothing, and takes the leader last", () => {
  const steps = planRollout(changed(built(), SAN), inLine(built()));
  expect(nodesAt(steps, "node.update")).toEqual(["server-2", "server-3", "server-1"]);
  expect([...nodesAt(steps, "node.drain"), ...nodesAt(steps, "bundle.stage")]).toEqual([]);
});

test("goes on with the node whose update was in progress, and passes over those that are done", () => {
  const [record, observed] = [changed(built(), SAN), inLine(built())];
  mark(observed, "demo-server-2", currentMarks(record, "server"));
  mark(observed, "demo-server-1", { rolling: "done" });
  expect(nodesAt(planRollout(record, observed), "node.update")).toEqual(["server-1", "server-3"]);
});

test("gives every server a new endpoint's name before any node dials it", () => {
  const record = changed(built(), { api: { endpoint: "k8s.example.com:6443" } });
  const types = planRollout(record, inLine(built())).map(({ type }) => type);
  expect(types.indexOf("endpoint.try-next")).toBe(types.indexOf("baseline.record") + 1);
  expect(types.at(-1)).toBe("endpoint.switch");
  const switched = { ...record, endpoint: { host: "k8s.example.com", port: 6443 } };
  expect(nodesAt(planRollout(switched, inLine(record)), "node.update")).toHaveLength(4);
});

test("restarts nodes together only where certificates have expired and the node is down", () => {
  const lapsed = nodesIn(built()).map(({ name }) => name);
  const [record, observed] = [withRollout(withReissue(built(), {}), { lapsed }), inLine(built())];
  const inTurn = (steps) => follows(steps, "demo-server-3: node.update", "demo-server-2: update.keep");
  expect(inTurn(planRollout(record, observed))).toBe(true);
  expect(inTurn(planRollout(withRollout(record, { lapsed: [] }), { ...observed, kubeNodes: undefined }))).toBe(true);
  expect(inTurn(planRollout(record, { ...observed, kubeNodes: undefined }))).toBe(false);
});

test("stays unfinished while a node cannot be reached", () => {
  const steps = planRollout(changed(built(), SAN), stop(inLine(built()), "demo-agent-1"));
  expect(steps.at(-1).type).toBe("update.keep");
});

test("rolls back only the updates in progress, and lets drained nodes take pods again", () => {
  const observed = inLine(built());
  mark(observed, "demo-server-2", { rolling: "done" });
  observed.kubeNodes.get("demo-agent-1").taints = [UPGRADING];
  const { steps } = planRollback(changed(built(), UPGRADE), observed);
  expect([nodesAt(steps, "update.roll-back"), nodesAt(steps, "node.register")]).toEqual([
    ["server-2"],
    ["server-2", "agent-1"],
  ]);
});

test("while a node's update is in progress, nothing that needs the API comes before its turn", () => {
  const [record, observed] = [withRollout(changed(built(), UPGRADE), { unsurveyed: undefined }), inLine(built())];
  mark(observed, "demo-server-2", { rolling: "done" });
  expect(planRollout(record, observed)[0].id).toBe("demo-server-2: bundle.stage");
});

test.each([
  ["server-1", "3.5.26", true],
  ["server-1", "3.6.5", false],
  ["agent-1", "3.6.5", true],
])("on the way to etcd 3.6, is %s rolled back where the other members have %s? %s", (node, version, undone) => {
  const record = withRollout(changed(built(), UPGRADE), { crossesEtcd: true });
  const observed = inLine(built());
  for (const seen of observed.nodes.values()) seen.etcd &&= { ok: true, report: { version } };
  mark(observed, `demo-${node}`, { rolling: "done" });
  const rollback = planRollback({ ...record, platform: { etcdImage: "registry.k8s.io/etcd:3.6.5-0" } }, observed);
  expect([rollback.undone.length, rollback.left.length]).toEqual(undone ? [1, 0] : [0, 1]);
});

test.each([
  ["3.5.36", "update.roll-back unless-opened"],
  [undefined, "update.roll-back unless-opened"],
  ["3.6.5", undefined],
])("on the way to etcd 3.6, an only server whose etcd reports %s gets %s", (version, step) => {
  const record = withRollout(changed(built({ servers: 1 }), UPGRADE), { crossesEtcd: true });
  const observed = inLine(built({ servers: 1 }));
  observed.nodes.get("demo-server-1").etcd = { ok: !!version, report: version && { version } };
  mark(observed, "demo-server-1", { rolling: "done" });
  const { steps } = planRollback({ ...record, platform: { etcdImage: "registry.k8s.io/etcd:3.6.5-0" } }, observed);
  expect(steps.find(({ type }) => type === "update.roll-back")?.id).toBe(step && `demo-server-1: ${step}`);
});

test("tries etcd's new image before any node is drained", () => {
  const steps = planRollout(changed(built(), UPGRADE), inLine(built()));
  expect(follows(steps, "demo-server-1: etcd.try", "demo-server-1: versions.read")).toBe(true);
  for (const { name } of nodesIn(built()))
    expect(follows(steps, `${name}: node.drain`, "demo-server-1: etcd.try")).toBe(true);
});

test("after etcd's step, saves a snapshot and restarts the servers once more, with no drain and no bundle", () => {
  const lastEtcd = { etcdImage: "registry.k8s.io/etcd:3.6.5-0", pinned: {} };
  const stepping = withRollout(changed(built(), UPGRADE), { unsurveyed: undefined, before: undefined, lastEtcd });
  const observed = inLine(stepping);
  for (const { name } of nodesIn(stepping)) mark(observed, name, { binaries: "v1.35.1" });
  const steps = planRollout(rolloutFinished()(stepping), observed);
  expect([steps[0].type, steps.at(-1).type]).toEqual(["snapshot.save", "rollout.finish"]);
  expect(nodesAt(steps, "node.update")).toEqual(["server-2", "server-3", "server-1"]);
  expect(follows(steps, "demo-server-2: node.update", "etcd.save-members")).toBe(true);
  expect([...nodesAt(steps, "node.drain"), ...nodesAt(steps, "bundle.stage")]).toEqual([]);
});

test("the end of one leg begins the next, whose failure leaves the cluster at the first", () => {
  const route = [UPGRADE.kubernetes, { version: "v1.36.2", bundle: "/b.tar" }];
  const second = rolloutFinished()({ ...changed(built(), UPGRADE), operation: { intent: { route } } });
  expect(second).toMatchObject({ spec: { kubernetes: route[1] }, roll: { from: "v1.35.1", unsurveyed: true } });
  expect(withoutFailedChange(second)).toMatchObject({ spec: UPGRADE, roll: undefined });
  expect(rolloutFinished()(second)).toMatchObject({ spec: { kubernetes: route[1] }, roll: undefined });
});

test("forgets a failed change, unless a node has kept it or may be half updated", () => {
  const record = changed(built(), { ...UPGRADE, agents: 2 });
  expect(withoutFailedChange(record)).toMatchObject({ roll: undefined, spec: { ...built().spec, agents: 2 } });
  for (const roll of [{ midway: true }, { before: undefined }])
    expect(withoutFailedChange(withRollout(record, roll)).spec).toBe(record.spec);
});

test("the order of keys and names, an empty section and a policy need no rollout", () => {
  const record = built({ api: { sans: ["a", "b"] }, kubeadm: { kubeletConfiguration: { maxPods: 5, port: 1 } } });
  const kubeadm = {
    clusterConfiguration: { apiServer: { extraArgs: [] } },
    kubeletConfiguration: { port: 1, maxPods: 5 },
  };
  expect(needsRollout(record, { ...record.spec, api: { sans: ["b", "a"] }, kubeadm, autoRepair: true })).toBe(false);
  expect(needsRollout(record, { ...record.spec, kubeadm: undefined })).toBe(true);
});

test("a move to a floating address first brings each server the official bundle that has keepalived", () => {
  const plan = (spec, vipImage) => {
    const fresh = built(spec);
    const record = { ...fresh, exposed: false, platform: { ...fresh.platform, balancerImage: "haproxy:3", vipImage } };
    return planRollout(changed(record, { api: { vip: "10.0.0.9" } }), inLine(record));
  };
  const steps = plan({});
  const idOf = (type, node) => steps.find((step) => step.type === type && step.node === `demo-${node}`).id;
  for (const earlier of [idOf("bundle.stage", "server-3"), idOf("versions.read", "server-1")])
    expect(follows(steps, idOf("balancer.configure", "server-3"), earlier)).toBe(true);
  // After a crash, the record may know the image before every server has it.
  expect(nodesAt(plan({}, "keepalived:2"), "bundle.stage")).toEqual(["server-1", "server-2", "server-3"]);
  expect(nodesAt(plan({ kubernetes: { version: "v1.34.3", bundle: "/own.tar" } }), "bundle.stage")).toEqual([]);
});
