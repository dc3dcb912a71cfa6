import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { joinEtcd } from "./join.ts";

const URL = "https://10.0.0.2:2380";

/** etcd's rules for one new member. `faults` makes each call in turn fail before or after it takes effect, or kills the caller. */
function simulate(faults, joinerAtFirst) {
  const members = [
    { id: "1", name: "first", peerUrl: "https://10.0.0.1:2380", votes: true },
    ...(joinerAtFirst ? [joinerAtFirst] : []),
  ];
  const world = { members, runsAs: undefined, stop: new AbortController() };
  let ids = 10;
  const call = (effect) => async (argument) => {
    const fault = faults.shift();
    if (fault === "before") throw new Error("etcdserver: unhealthy cluster");
    const result = effect(argument);
    if (fault === "crash") world.stop.abort(new Error("killed"));
    if (fault === "after" || fault === "crash") throw new Error("etcdserver: request timed out");
    return result;
  };
  const etcd = {
    members: call(() => structuredClone(members)),
    addLearner: call((peerUrl) => {
      if (members.some((member) => member.peerUrl === peerUrl)) throw new Error("Peer URLs already exists");
      members.push({ id: String(ids++), name: "", peerUrl, votes: false });
    }),
    promote: call(({ id }) => {
      if (world.runsAs !== id) throw new Error("can only promote a learner member which is in sync with leader");
      members.find((member) => member.id === id).votes = true;
    }),
    remove: call(
      ({ id }) =>
        void members.splice(
          members.findIndex((member) => member.id === id),
          1,
        ),
    ),
  };
  const start = async (told) => {
    expect(told.map(({ peerUrl }) => peerUrl)).toEqual(members.map(({ peerUrl }) => peerUrl));
    world.runsAs ??= members[1].id;
    members[1].name = "joiner";
  };
  const joiner = {
    name: "joiner",
    peerUrl: URL,
    start,
    assertRuns: call(() => undefined),
    hasData: async () => world.runsAs !== undefined,
  };

  world.join = async () => {
    world.stop = new AbortController();
    const joined = joinEtcd(async () => etcd, joiner, { signal: world.stop.signal, progress() {} }).then(
      () => true,
      () => false,
    );
    await vi.runAllTimersAsync();
    return joined;
  };
  return world;
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("ends with one more voter, whichever calls fail or go unacknowledged, and wherever the daemon dies", async () => {
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom("none", "before", "after", "crash"), { maxLength: 12 }),
    async (faults) => {
      const world = simulate([...faults]);
      for (let crashes = faults.filter((fault) => fault === "crash").length; !(await world.join()); crashes--)
        expect(crashes).toBeGreaterThan(0);
      expect(world.members.slice(1)).toEqual([{ id: "10", name: "joiner", peerUrl: URL, votes: true }]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["takes up a learner that never started", "", "7"],
  ["replaces a learner that ran and has lost its data", "joiner", "10"],
])("%s", async (_what, name, id) => {
  const world = simulate([], { id: "7", name, peerUrl: URL, votes: false });
  expect(await world.join()).toBe(true);
  expect(world.members.slice(1)).toMatchObject([{ id, votes: true }]);
});
