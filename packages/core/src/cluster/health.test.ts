import { expect, test } from "vitest";
import { builtCluster as bareCluster, healthy, stop } from "./cluster.fixture.ts";
import { fault } from "./conditions.ts";
import { cutOff, destroy, reporting } from "./faults.fixture.ts";
import { statusOf } from "./health.ts";
import { withSafeDefaults } from "./security.ts";

const builtCluster = (spec) => bareCluster(withSafeDefaults({ ...spec }));

test.each([
  [1, 0, "Ready", 0],
  [2, 0, "Ready", 0],
  [3, 0, "Ready", 1],
  [3, 1, "Degraded", 0],
  [5, 1, "Degraded", 1],
  [5, 2, "Degraded", 0],
])("%i servers with %i down are %s, with fault tolerance %i", (servers, down, phase, faultTolerance) => {
  const record = builtCluster({ servers });
  const names = record.nodes.slice(0, down).map(({ name }) => name);
  expect(statusOf(record, stop(healthy(record), ...names))).toMatchObject({
    phase,
    faultTolerance,
    nodes: record.nodes.map(({ name }) => ({ reason: names.includes(name) ? "MachineStopped" : null })),
  });
});

test("does not count a learner towards fault tolerance", () => {
  const record = builtCluster({ servers: 3 });
  const observed = healthy(record);
  observed.members[2].votes = false;
  expect(statusOf(record, observed)).toMatchObject({
    phase: "Degraded",
    faultTolerance: 0,
    nodes: [{}, {}, { etcd: "learner", ready: false }],
  });
});

const EIGHTY = { name: "quota-backend-bytes", value: String(80 * 2 ** 20) };
const [FIRST, SECOND, THIRD] = [1, 2, 3].map((index) => `demo-server-${index}`);

test("names the leader and the database's size, and has no advice for a cluster that is healthy", () => {
  const record = builtCluster({ servers: 3 });
  expect(statusOf(record, reporting(healthy(record), { databaseBytes: 5 }))).toMatchObject({
    quorum: true,
    leader: FIRST,
    alarms: [],
    database: { bytes: 5, quotaBytes: 2 * 2 ** 30 },
    notes: [],
    advice: null,
  });
});

test("notes a database that is near the quota in the spec", () => {
  const record = builtCluster({ kubeadm: { clusterConfiguration: { etcd: { local: { extraArgs: [EIGHTY] } } } } });
  expect(statusOf(record, reporting(healthy(record), { databaseBytes: 70 * 2 ** 20 }))).toMatchObject({
    phase: "Ready",
    notes: [expect.stringMatching(/near its quota.*70 MiB of 80 MiB/)],
  });
});

test("says an alarm once, and still counts the members that repeat it", () => {
  const record = builtCluster({ servers: 3 });
  expect(statusOf(record, reporting(healthy(record), { alarms: ["NOSPACE"] }))).toMatchObject({
    phase: "Degraded",
    faultTolerance: 1,
    alarms: ["NOSPACE"],
    problems: [expect.stringContaining("database is full")],
    advice: expect.stringContaining("`quorate repair demo`"),
  });
});

test.each([
  ["one server is gone", (seen) => destroy(seen, THIRD), true, /persists, run `quorate repair demo`/],
  ["two are gone", (seen) => reporting(destroy(seen, SECOND, THIRD), { knowsLeader: false }), false, /recover demo/],
  ["all are gone", (seen) => destroy(seen, FIRST, SECOND, THIRD), false, /recover demo/],
  ["all are stopped", (seen) => stop(seen, FIRST, SECOND, THIRD), false, /start demo/],
  ["the daemon is cut off from one", (seen) => cutOff(seen, THIRD), true, /still has demo-server-3 as Ready/],
  ["it is cut off from all", (seen) => cutOff(seen, FIRST, SECOND, THIRD), null, /^null$/],
  ["it is cut off from two, and one is gone", (seen) => cutOff(destroy(seen, FIRST), SECOND, THIRD), null, /^null$/],
])("advises rightly when %s", (_what, harm, quorum, advice) => {
  const record = builtCluster({ servers: 3 });
  const status = statusOf(record, harm(reporting(healthy(record))));
  expect([status.quorum, String(status.advice)]).toEqual([quorum, expect.stringMatching(advice)]);
});

test("is Stopped on hosts that run on, until it serves again", () => {
  const record = { ...builtCluster({}), stopped: true };
  const observed = healthy(record);
  expect(statusOf(record, observed).phase).toBe("Ready");
  observed.nodes.get(FIRST).api = fault("ApiServerNotReady", "refused");
  expect(statusOf(record, observed).phase).toBe("Stopped");
});

test("knows a learner that never started by its peer URL, also once its machine is gone", () => {
  const record = builtCluster({ servers: 3 });
  const observed = destroy(healthy(record), THIRD);
  Object.assign(observed.members[2], { name: "", votes: false });
  expect(statusOf(record, observed)).toMatchObject({ notes: [], nodes: [{}, {}, { etcd: "learner" }] });
});

test("is not Ready while DNS is silent", () => {
  const record = builtCluster({});
  expect(statusOf(record, { ...healthy(record), dns: fault("DnsNotAnswering", "timed out") })).toMatchObject({
    phase: "Degraded",
    problems: [expect.any(String)],
  });
});

test("gives the end of life apart from the notes, and stays Ready past it", () => {
  const record = builtCluster({ servers: 3, kubernetes: { version: "v1.33.4" } });
  expect(statusOf(record, healthy(record))).toMatchObject({
    phase: "Ready",
    notes: [],
    endOfLife: { date: "2026-06-28", passed: true },
  });
});

test("reports members and Nodes that it does not know, and an untested version", () => {
  const record = builtCluster({ servers: 3, kubernetes: { version: "v1.99.1" } });
  const observed = healthy(record);
  observed.members.push({ id: "16", name: "other", peerUrl: "https://10.9.9.9:2380", votes: true });
  observed.kubeNodes.set("guest", { name: "guest" });
  expect(statusOf(record, observed)).toMatchObject({
    phase: "Ready",
    faultTolerance: 0,
    notes: [/untested/, /other \(10, /, /guest/].map((note) => expect.stringMatching(note)),
  });
});
