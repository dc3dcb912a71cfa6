// The monitor on virtual time, with a driver and servers that misbehave to order.

import { failure, needsCredentials } from "@quorate/sdk/internal";
import { afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { Queries } from "../api/queries.ts";
import { builtCluster, healthy } from "../cluster/cluster.fixture.ts";
import { Pace } from "../engine/pace.ts";
import { createPki } from "../pki/authorities.ts";
import { SecretCache } from "../session/secret-cache.ts";
import { Session } from "../session/session.ts";
import { autoRepair } from "./auto-repair.ts";
import { Monitor } from "./monitor.ts";
import { ScheduledSnapshots } from "./snapshot-schedule.ts";

const THIRD = "demo-server-3";
const [MINUTE, HOUR] = [60, 3600];
const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);
let authorities: object;

beforeAll(async () => {
  authorities = await createPki({});
});
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function watched(spec = {}) {
  const built = builtCluster({ servers: 3, ...spec });
  const { nodes, members } = healthy(built);
  const world = {
    record: {
      ...built,
      authorities,
      access: undefined,
      installed: [],
      seen: { phase: "Ready" },
      createdAt: new Date().toISOString(),
    },
    machines: new Map([...nodes].map(([name, { machine }]) => [name, machine])),
    listed: [],
    events: [],
    saved: [],
    writes: 0,
    sessions: 0,
    repair: vi.fn(async () => ({ id: "repair" })),
    list: () => undefined,
    take: () => undefined,
  };
  const answer = async (name, value) =>
    world.machines.get(name)?.state === "running" ? value : Promise.reject(new Error("silent"));
  const status = { conditions: [{ type: "Ready", status: "True" }] };
  const items = members.map(({ name }) => ({ metadata: { name }, spec: {}, status }));
  const open = (fleet) => ({
    async list() {
      world.listed.push(fleet.machines.map(({ name }) => name));
      world.list();
      return fleet.machines.flatMap(({ name }) => world.machines.get(name) ?? []);
    },
  });
  const secrets = new SecretCache();
  const sessions = {
    secrets,
    async open(record) {
      world.sessions++;
      return Object.assign(new Session(record, { open }, {}), {
        close: () => world.sessions--,
        kube: (name) => ({ connection: {}, assertReady: () => answer(name), get: () => answer(name, { items }) }),
        etcd: (name) => ({
          connection: {},
          members: () => answer(name, members),
          status: () =>
            answer(name, {
              leads: name === built.seed,
              knowsLeader: true,
              isLearner: false,
              databaseBytes: 1,
              alarms: [],
              errors: [],
            }),
        }),
      });
    },
  };
  const store = {
    list: () => (world.record ? [world.record] : []),
    find: () => world.record,
    get: () => world.record,
    async update(_name, change) {
      world.writes++;
      world.record = change(world.record);
    },
  };
  const snapshots = {
    list: async () => world.saved,
    async take(_session, reason) {
      world.take();
      world.saved.unshift({ id: "s", clusterId: built.id, reason, takenAt: new Date().toISOString() });
      return world.saved[0];
    },
  };
  const complain = vi.fn();
  const events = { publish: (event) => world.events.push(event) };
  const admission = { start: (_kind, request) => world.repair(request) };
  const policies = [
    autoRepair(admission, { recent: { operations: [] } }),
    new ScheduledSnapshots({ store, sessions, snapshots }),
  ];
  const monitor = new Monitor({ store, sessions, events, policies, complain });
  monitor.start();
  onTestFinished(async () => {
    await monitor.stop();
    expect([complain.mock.calls, world.sessions]).toEqual([[], 0]);
  });
  const count = (wanted) => world.events.filter(({ type }) => type === wanted).length;
  return Object.assign(world, {
    secrets,
    count,
    queries: new Queries(
      store,
      sessions,
      monitor,
      { notes: async () => [] },
      { summary: async () => undefined },
      new Pace(),
    ),
  });
}

test("costs a healthy cluster one session and a listing in five minutes, and no event or write", async () => {
  const world = watched();
  await pass(HOUR);
  expect([world.sessions, world.listed.length, world.events, world.writes]).toEqual([1, 12, [], 0]);
  expect(Date.now() - Date.parse(world.queries.list()[0].observedAt)).toBeLessThanOrEqual(10_000);
});

test("publishes a loss under `watch`, and writes the new phase once", async () => {
  const world = watched();
  await pass(15);
  world.machines.delete(THIRD);
  await pass(HOUR);
  expect(world.events).toMatchObject([
    { operation: "watch", type: "node.changed", change: { node: THIRD, to: "not ready" } },
    { operation: "watch", type: "phase.changed", change: { from: "Ready", to: "Degraded" } },
  ]);
  expect([world.writes, world.record.seen.phase]).toEqual([1, "Degraded"]);
});

test.each([
  ["busy", (record) => ({ ...record, operation: { id: "next", state: "running" } })],
  ["stopped", (record) => ({ ...record, stopped: true, operation: { id: "next", state: "succeeded" } })],
  ["deleted", () => undefined],
])("lets go of a cluster that is %s", async (_what, change) => {
  const world = watched({ autoRepair: true, snapshots: { every: "1m" } });
  await pass(15);
  world.record = change(world.record);
  world.machines.delete(THIRD);
  await pass(HOUR);
  expect([world.sessions, world.listed.length, world.events.length]).toEqual([0, 1, 1]);
});

test("tries a host that refuses its login once in a quarter of an hour, and the others as usual", async () => {
  const world = watched();
  world.machines.set(THIRD, { ...world.machines.get(THIRD), state: "unreachable", refuses: true });
  await pass(HOUR);
  expect(world.listed.filter((names) => names.includes(THIRD))).toHaveLength(4);
  expect(world.listed.length).toBeGreaterThan(100);

  world.machines.set(THIRD, { ...world.machines.get(THIRD), state: "running", refuses: false });
  await world.queries.status("demo");
  await pass(1);
  expect(world.events.at(-1).change).toMatchObject({ to: "Ready" });
});

test("waits for a secret that it lacks, and carries on when it comes", async () => {
  const world = watched();
  world.list = () => {
    if (!world.secrets.of("demo").get("sudo"))
      throw needsCredentials("sudo wants a password", "", [{ secret: "sudo", prompt: "" }]);
  };
  await pass(10 * MINUTE);
  expect(world.listed).toHaveLength(1);
  world.secrets.add("demo", { sudo: "sesame" });
  await pass(MINUTE);
  expect(world.events.map(({ change }) => change.to)).toEqual(["NeedsCredentials", "Ready"]);
});

test("does not count the time for which the daemon was suspended", async () => {
  const world = watched({ autoRepair: { after: "1m" } });
  world.machines.delete(THIRD);
  await pass(55);
  vi.setSystemTime(Date.now() + HOUR * 1000);
  await pass(55);
  expect(world.repair).not.toHaveBeenCalled();
  await pass(10);
  const origin = { requestId: expect.stringMatching(/^auto-repair-/) };
  expect(world.repair.mock.calls).toMatchObject([
    [{ name: "demo", confirm: "id", only: [THIRD], sender: { user: "daemon", origin } }],
  ]);
});

test("keeps to the rate limit when its repairs are refused, and says so once", async () => {
  const world = watched({ autoRepair: true });
  world.repair.mockRejectedValue(failure("disk-full", "the disk is full"));
  world.machines.delete(THIRD);
  await pass(HOUR);
  expect(["pending", "failed", "held"].map((type) => world.count(`repair.${type}`))).toEqual([3, 2, 1]);
});

test("takes snapshots on time, and backs off while they fail", async () => {
  const world = watched({ snapshots: { every: "20m" } });
  world.saved.push({ clusterId: "id", reason: "schedule", takenAt: new Date(Date.now() - 600_000).toISOString() });
  await pass(9 * MINUTE);
  expect(world.events).toEqual([]);
  await pass(40 * MINUTE);
  expect(world.count("snapshot.saved")).toBe(2);
  world.take = () => {
    throw failure("disk-full", "the disk is full");
  };
  await pass(HOUR);
  expect(world.count("snapshot.failed")).toBe(6);
  expect(world.events.at(-1).message).toMatch(/again in 32 min: the disk is full/);
});

test("takes a snapshot every six hours unasked, and retries too seldom to be locked out", async () => {
  const world = watched({ patience: 10 });
  await pass(6 * HOUR - MINUTE);
  expect(world.events).toEqual([]);
  world.take = () => {
    throw failure("no-etcd", "host1 did not let ops in");
  };
  await pass(15 * MINUTE);
  expect(world.count("snapshot.failed")).toBe(1);
  world.take = () => undefined;
  await pass(2 * MINUTE);
  expect(world.count("snapshot.saved")).toBe(1);
});

test("says once that a snapshot waits for the cluster, and takes it when that is back", async () => {
  const world = watched({ snapshots: { every: "1m" } });
  const { machines } = world;
  world.machines = new Map([...machines].map(([name, machine]) => [name, { ...machine, state: "unreachable" }]));
  await pass(HOUR);
  world.machines = machines;
  await pass(45);
  expect([world.count("snapshot.failed"), world.count("snapshot.saved")]).toEqual([1, 1]);
});

test("overlapping status requests share one observation, and a later one gets its own", async () => {
  const world = watched();
  await Promise.all([1, 2, 3].map(() => world.queries.status("demo")));
  expect(world.listed).toHaveLength(1);
  await world.queries.status("demo");
  expect(world.listed).toHaveLength(2);
});
