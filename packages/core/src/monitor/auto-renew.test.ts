import { expect, test } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { dueForRenewal, isHeldBack } from "./auto-renew.ts";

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
