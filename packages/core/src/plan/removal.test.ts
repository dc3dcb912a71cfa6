import fc from "fast-check";
import { expect, test } from "vitest";
import { builtCluster, grown, healthy, NO_FILES, stop } from "../cluster/cluster.fixture.ts";
import { destroy } from "../cluster/faults.fixture.ts";
import { nodesBeingRemoved, withNodeParked, withoutNodes } from "../cluster/membership.ts";
import { withNode } from "../cluster/record-access.ts";
import { upTo } from "./graph.ts";
import { plan } from "./plan.ts";

const hosts = (...names) => names.map((name) => ({ name, machine: { host: name } }));
const membership = ({ steps, later }) =>
  [...steps, ...later].filter(({ holds }) => holds).map(({ id, survives }) => [id, survives]);

function unreachable(observed, ...names) {
  for (const name of names) stop(observed, name).nodes.get(name).machine.state = "unreachable";
  return observed;
}

test("whichever servers are dead, leave or join, each change keeps quorum, or the plan is refused", () => {
  const names = ["a", "b", "c", "d", "e"];
  const property = fc.property(
    fc.subarray(names, { minLength: 1 }),
    fc.subarray(names),
    fc.subarray(names, { maxLength: 2 }),
    fc.subarray(["x", "y"]),
    (had, kept, dead, added) => {
      const wanted = [...had.filter((name) => kept.includes(name)), ...added];
      fc.pre(wanted.length > 0);
      const down = dead.filter((name) => had.includes(name));
      const record = builtCluster({ servers: hosts(...had) });
      const planning = () =>
        plan(grown(record, { servers: hosts(...wanted) }), unreachable(healthy(record), ...down), NO_FILES);
      if (down.some((name) => wanted.includes(name)) || down.length * 2 >= had.length)
        return void expect(planning).toThrow(/unreachable|quorum|no server/);

      const voters = new Set(had);
      for (const [id] of membership(planning())) {
        const [name, type] = id.split(": ");
        // etcd admits nobody while a voter is down.
        if (type === "etcd.join") expect(down.filter((other) => voters.has(other))).toEqual([]);
        voters[type === "etcd.join" ? "add" : "delete"](name);
        expect([...voters].filter((voter) => !down.includes(voter)).length * 2).toBeGreaterThan(voters.size);
      }
      expect([...voters].sort()).toEqual(wanted);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test("takes a server out in the order that keeps its pods, the API and quorum", () => {
  const record = builtCluster({ servers: hosts("a", "b", "c") });
  const { steps } = plan(grown(record, { servers: hosts("b", "c") }), healthy(record), NO_FILES);
  expect(steps.filter(({ node }) => node === "a").map(({ type }) => type)).toEqual([
    "node.register",
    "snapshot.save",
    "node.drain",
    "endpoint.leave",
    "etcd.leave",
    "kubelet.stop",
    "node.delete",
    "machine.release",
  ]);
});

test("goes on with a swap whose new server votes, and does not answer yet", () => {
  const record = builtCluster({ servers: hosts("a", "b", "c") });
  const observed = healthy(record);
  const seen = observed.nodes.get("c");
  const facts = { ...seen.facts, marks: { ...seen.facts.marks, joined: undefined } };
  observed.nodes.set("c", { ...seen, facts, etcd: { ok: false, message: "no answer" }, api: undefined });
  const { steps } = plan(grown(record, { servers: hosts("a", "c") }), observed, NO_FILES);
  expect(upTo(steps, "b: etcd.leave").map(({ id }) => id)).toContain("c: api.start");
});

test("swaps a live host by adding first, and one that keeps its name by removing first", () => {
  const record = builtCluster({ servers: hosts("a", "b", "c") });
  const swapped = (third) =>
    membership(plan(grown(record, { servers: [...hosts("a", "b"), third] }), healthy(record), NO_FILES));
  expect(swapped(hosts("d")[0])).toEqual([
    ["d: etcd.join", 1],
    ["c: etcd.leave", 1],
  ]);
  expect(swapped({ name: "c", machine: { host: "d" } })).toEqual([
    ["c: etcd.leave", 0],
    ["c: etcd.join", 1],
  ]);
});

test("moves one server at a time to a new host under its old name", () => {
  const record = builtCluster({ servers: hosts("a", "b", "c") });
  const servers = ["a", "b", "c"].map((name) => ({ name, machine: { host: `new-${name}` } }));
  expect(membership(plan(grown(record, { servers }), healthy(record), NO_FILES))).toEqual([
    ["a: etcd.leave", 0],
    ["a: etcd.join", 1],
  ]);
});

test("lets a node stay after all, until its removal has gone too far", () => {
  const record = { ...builtCluster({ servers: hosts("a"), agents: hosts("b") }), borrowed: true };
  const leaving = grown(record, { agents: [] });
  expect([nodesBeingRemoved(leaving), nodesBeingRemoved(grown(leaving, { agents: hosts("b") }))]).toEqual([["b"], []]);

  const committed = grown(withNode(leaving, "b", { leaving: { ...leaving.nodes[1].leaving, committed: true } }), {
    agents: hosts("b"),
  });
  expect(nodesBeingRemoved(committed)).toEqual(["b"]);
  expect(withoutNodes(committed, ["b"]).nodes[1]).toMatchObject({ name: "b", slot: 3 });
});

test("starts the API of the server that leaves last, before it removes the only one that has one", () => {
  const record = builtCluster({ servers: hosts("a", "b") });
  const observed = healthy(record);
  for (const { facts } of observed.nodes.values()) facts.marks = { ...facts.marks, joined: undefined };
  observed.nodes.get("b").api = undefined;
  const { steps } = plan(grown(record, { servers: hosts("c") }), observed, NO_FILES);
  expect(steps.at(-1).id).toBe("b: api.start");
});

test("deletes the Node that a parked server's old kubelet has made again, also once its host is wiped", () => {
  const record = { ...builtCluster({ servers: hosts("a", "b", "c") }), borrowed: true };
  const observed = destroy(healthy(record), "c");
  observed.members.pop();
  observed.kubeNodes.get("c").annotations = {};
  expect(plan(withNodeParked(record, "c"), observed, NO_FILES).steps.map(({ id }) => id)).toContain("c: node.delete");
});
