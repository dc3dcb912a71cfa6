import { describe, expect, test, vi } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { autoRenew, dueForRenewal, isHeldBack } from "./auto-renew.ts";

const [DAY, NOW] = [86_400_000, Date.parse("2030-01-01T00:00:00Z")];
const at = (days) => new Date(NOW + days * DAY).toISOString();
const renewal = (state, days) => ({ operation: { kind: "renew", state, endedAt: at(days) } });

test.each([
  ["within the margin", 29, {}, true],
  ["after the expiry", -1, {}, true],
  ["before the margin", 31, {}, false],
  ["after a repair in the middle of a renewal", 300, { roll: { renews: true } }, true],
  ["a day after a renewal that did not help", 29, renewal("succeeded", -1), false],
  ["a minute after a failed one", 29, renewal("failed", -0.001), false],
  ["a day after one that failed at an agent", 300, { ...renewal("failed", -1), roll: { renews: true } }, true],
])("%s, with %i days left", (_when, days, state, due) => {
  const first = { name: "the admin credential", expiresAt: at(days) };
  expect(dueForRenewal({ ...builtCluster(), ...state }, [first], 30 * DAY, NOW)).toBe(due ? first : undefined);
});

test("only an unfinished renewal is carried on with", () => {
  const states = [{}, { roll: { renews: true } }, { roll: { from: "v1.33.4" } }, { authorities: { rotation: {} } }];
  expect(states.map(isHeldBack)).toEqual([false, false, true, true]);
  expect(isHeldBack({ roll: { renews: true, from: "v1.33.4" } })).toBe(true);
});

describe("`auto`", () => {
  const fromNow = (days) => new Date(Date.now() + days * DAY).toISOString();
  const last = (days, error) => ({
    operation: { id: "last", kind: "renew", state: error ? "failed" : "succeeded", startedAt: fromNow(days), error },
  });

  function renewing(days, state = {}, machine = "running", servers = 3) {
    const record = { ...builtCluster({ servers, certificates: { renewBefore: "auto" } }), ...state };
    const status = { certificates: [{ name: "etcd", expiresAt: fromNow(days) }], nodes: [{ name: "a", machine }] };
    const start = vi.fn(async () => ({ id: "next" }));
    const policy = autoRenew({ start });
    return {
      start,
      probe: () => policy.start(record, () => undefined).onProbe({ status }),
      trouble: (change) => policy.trouble({ ...record, ...change }, status),
      note: () => policy.note(record, status),
    };
  }

  test.each([
    [31, 0],
    [29, 1],
    [-90, 1],
  ])("with %i days left starts %i renewals, and is no problem", async (days, renewals) => {
    const { start, probe, trouble } = renewing(days, last(-300));
    await probe();
    expect([start.mock.calls.length, await trouble()]).toEqual([renewals, undefined]);
  });

  test.each([
    ["the cluster is stopped", { stopped: true }, "stopped", "certs renew demo"],
    ["a renewal would start a", {}, "stopped", "certs renew demo"],
    ["a change or a rotation is unfinished", { roll: { from: "v1.33.4" } }, "running", "apply demo"],
    ["ended: no room", last(0, { message: "no room" }), "running", "certs renew demo"],
    ["did not extend it", last(-0.5), "running", "certs renew demo"],
  ])("starts none, and is a problem once it is due: %s", async (cause, state, machine, command) => {
    const { start, probe, trouble } = renewing(29, state, machine);
    await probe();
    expect(start).not.toHaveBeenCalled();
    expect(await trouble()).toEqual({
      problem: expect.stringContaining(cause),
      advice: expect.stringContaining(command),
    });
    expect(await renewing(31, state, machine).trouble()).toBeUndefined();
  });

  test("shows a refusal until the next operation", async () => {
    const { start, probe, trouble } = renewing(29);
    start.mockRejectedValue(new Error("demo is not healthy"));
    await probe();
    expect((await trouble()).problem).toContain("demo is not healthy");
    expect(await trouble({ operation: { id: "later", kind: "repair", state: "succeeded" } })).toBeUndefined();
  });

  test("gives a week's notice of an outage", () => {
    expect(renewing(37, {}, "running", 1).note()).toMatch(/takes the API down.*only one server/);
    expect([renewing(38, {}, "running", 1).note(), renewing(37).note()]).toEqual([undefined, undefined]);
  });
});
