import fc from "fast-check";
import { expect, test } from "vitest";
import { impossibleChanges } from "../cluster/changes.ts";
import { builtCluster, grown, healthy, NO_FILES, newCluster, nothing, stop } from "../cluster/cluster.fixture.ts";
import { cutOff } from "../cluster/faults.fixture.ts";
import { mergeSpec } from "../cluster/merge-spec.ts";
import { withNode } from "../cluster/record-access.ts";
import { plan } from "./plan.ts";

/** Whether one step must end before another starts. */
function orderOf(steps) {
  const earlier = new Map();
  for (const { id, after } of steps) earlier.set(id, new Set(after.flatMap((other) => [other, ...earlier.get(other)])));
  return (first, second) => earlier.get(second).has(first);
}

const idsOf = (record, observed) => plan(record, observed, NO_FILES).steps.map(({ id }) => id);

test("from any size to any larger one, etcd is initialised at most once and joined only afterwards, under the lock", () => {
  const property = fc.property(fc.nat(5), fc.nat(4), fc.nat(3), fc.nat(3), (had, more, hadAgents, moreAgents) => {
    const wanted = { servers: Math.max(1, had + more), agents: hadAgents + moreAgents };
    const built = had > 0 && builtCluster({ servers: had, agents: hadAgents });
    const { steps } = built
      ? plan(grown(built, wanted), healthy(built), NO_FILES)
      : plan(newCluster(wanted), nothing(), NO_FILES);
    const precedes = orderOf(steps);

    const changes = steps.filter(({ holds }) => holds === "membership");
    expect(changes.map(({ type }) => type)).toEqual(
      built ? Array(more).fill("etcd.join") : ["etcd.init", ...Array(wanted.servers - 1).fill("etcd.join")],
    );
    for (const { id } of built ? [] : changes.slice(1)) expect(precedes(changes[0].id, id)).toBe(true);
    for (const { id, node } of steps.filter(({ type }) => type === "kubelet.start")) {
      expect(precedes(`${node}: certificates.issue`, id)).toBe(true);
      expect(steps.some((other) => other.type === "etcd.join" && precedes(other.id, id))).toBe(false);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a new cluster's second server joins while the first API server starts, and no controller runs before each server has its Node", () => {
  const { steps } = plan(newCluster({ servers: 3 }), nothing(), NO_FILES);
  const precedes = orderOf(steps);
  const waiting = (type) =>
    [2, 3].filter((number) => precedes("demo-server-1: api.start", `demo-server-${number}: ${type}`));
  expect([waiting("etcd.join"), waiting("api.start")]).toEqual([[3], [3]]);
  const named = (wanted) => steps.filter(({ type }) => type === wanted).map(({ id }) => id);
  const pairs = named("node.register").flatMap((first) => named("controllers.start").map((id) => precedes(first, id)));
  expect(pairs).toEqual(Array(9).fill(true));
});

test("behind the user's own balancer, no other API server starts before the endpoint has been tried", () => {
  const record = newCluster({ servers: 3, api: { endpoint: "k8s.example.com:6443" } });
  const precedes = orderOf(plan(record, nothing(), NO_FILES).steps);
  expect(precedes("endpoint.reach", "demo-server-2: api.start")).toBe(true);
});

test("takes up an interrupted join before any other", () => {
  const built = builtCluster({ servers: 1 });
  const record = withNode(grown(built, { servers: 3 }), "demo-server-3", { peerUrl: "https://10.0.0.13:2380" });
  const precedes = orderOf(plan(record, healthy(built), NO_FILES).steps);
  expect(precedes("demo-server-3: etcd.join", "demo-server-2: etcd.join")).toBe(true);
});

test("issues no certificate before the endpoint is known", () => {
  const precedes = orderOf(plan(newCluster({ servers: 3 }), nothing(), NO_FILES).steps);
  expect(precedes("endpoint.publish", "demo-server-1: certificates.issue")).toBe(true);
});

test("has nothing to do for a healthy cluster, whatever the order of its list", () => {
  const record = builtCluster({ servers: [{ name: "a" }, { name: "b" }, { name: "c" }], agents: 2 });
  expect(idsOf(record, healthy(record))).toEqual([]);
  expect(idsOf(grown(record, { servers: record.spec.servers.toReversed() }), healthy(record))).toEqual([]);
});

test("starts every stopped machine before it waits for any", () => {
  const record = builtCluster({ servers: 3 });
  const { steps, partial } = plan(record, stop(healthy(record), "demo-server-1", "demo-server-3"), NO_FILES);
  expect([partial, steps.map(({ id, after }) => [id, after])]).toEqual([
    true,
    [
      ["demo-server-1: machine.ensure", []],
      ["demo-server-3: machine.ensure", []],
    ],
  ]);
});

test.each([
  ["its machine is gone", (observed) => observed.nodes.set("demo-server-1", {})],
  [
    "its etcd data is gone",
    (observed) => Object.assign(observed.nodes.get("demo-server-1"), { facts: { marks: {}, etcdData: false } }),
  ],
  ["etcd no longer lists it", (observed) => observed.members.shift()],
])("refuses to make the first server afresh when %s", (loss, damage) => {
  const record = builtCluster({ servers: 3 });
  const observed = healthy(record);
  damage(observed);
  expect(() => plan(record, observed, NO_FILES)).toThrow(`demo-server-1 has voted in etcd, but ${loss}`);
});

test("refuses to join past someone else's learner, and leaves it alone otherwise", () => {
  const record = builtCluster({ servers: 1 });
  const observed = healthy(record);
  observed.members.push({ id: "255", name: "", peerUrl: "https://10.9.9.9:2380", votes: false });
  expect(idsOf(record, observed)).toEqual([]);
  expect(() => idsOf(grown(record, { servers: 3 }), observed)).toThrow(
    "an unstarted member (ff, https://10.9.9.9:2380)",
  );
});

test("keeps what a later file omits, and names each change that a live cluster cannot take", () => {
  const record = builtCluster({
    servers: 3,
    agents: 1,
    kubernetes: { version: "v1.34.3" },
    network: { podCIDR: "10.1.0.0/16" },
  });
  const changed = (later) =>
    impossibleChanges(record, mergeSpec({ name: "demo", ...later }, record.spec)).map(({ path }) => path);
  expect(changed({})).toEqual([]);
  expect(changed({ kubernetes: { version: "v1.34" }, api: { port: 20_000, sans: [] }, servers: 5 })).toEqual([]);
  const rolled = { kubernetes: { version: "v1.35" }, api: { sans: ["x"], endpoint: "x:6443" } };
  const moved = { kubeadm: { clusterConfiguration: { etcd: { local: { dataDir: "/data" } } } } };
  expect(changed({ ...rolled, ...moved, network: { podCIDR: "10.2.0.0/16" } })).toEqual([
    "network.podCIDR",
    "kubeadm.clusterConfiguration.etcd.local.dataDir",
  ]);
  expect(impossibleChanges({ ...record, stage: "building" }, { ...record.spec, ...rolled })).toHaveLength(3);
});

test.each([
  [{}, { vip: "10.0.0.9" }, []],
  [{ vip: "10.0.0.9" }, { endpoint: "x:6443" }, []],
  [{ endpoint: "x:6443" }, { vip: "10.0.0.9" }, []],
  [{ endpoint: "x:6443" }, {}, ["api.endpoint"]],
  [{ vip: "10.0.0.9" }, { vip: "10.0.0.8" }, ["api.vip"]],
])("from the endpoint %j to %j, it refuses %j", (from, api, refused) => {
  const record = builtCluster({ api: from });
  expect(impossibleChanges(record, { ...record.spec, api }).map(({ path }) => path)).toEqual(refused);
});

test("a host that cannot be reached holds up a new server, and neither a label nor a new agent", () => {
  const record = builtCluster({ servers: 3, agents: [{ name: "near" }, { name: "away" }] });
  const observed = cutOff(healthy(record), "away");
  observed.kubeNodes.get("away").kubeletVersion = "v1.34.3";
  const agents = [{ name: "near", labels: { zone: "a" } }, { name: "away" }, { name: "new" }];
  const ids = idsOf(grown(record, { agents }), observed);
  expect(ids).toEqual(expect.arrayContaining(["near: node.register", "new: node.finish"]));
  expect(ids.filter((id) => id.startsWith("away:"))).toEqual([]);
  expect(() => idsOf(grown(record, { servers: 5 }), observed)).toThrow("away is unreachable");
});

test("where the record does not say what was applied, a node keeps its own files and registries", () => {
  const record = builtCluster();
  const observed = healthy(record);
  Object.assign(observed.nodes.get(record.seed).facts.marks, { files: "applied", registries: "applied" });
  const types = (unsure) =>
    plan(record, observed, { files: { server: "other" }, unsure }).steps.map(({ type }) => type);
  expect([types(true), types(false)]).toEqual([[], ["files.copy", "registries.set"]]);
});
