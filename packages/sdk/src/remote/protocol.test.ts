import fc from "fast-check";
import { expect, test } from "vitest";
import { driverName } from "../spec/values.ts";
import { secretPrefix } from "./protocol.ts";

const name = fc.stringMatching(/^[ab-]{1,5}$/).filter((text) => driverName.safeParse(text).success);

test("no driver's secrets are also another's", () => {
  const property = fc.property(name, name, (one, other) => {
    expect(secretPrefix(one).startsWith(secretPrefix(other))).toBe(one === other);
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
});

test("a driver named sudo does not get sudo's password", () => {
  expect("QUORATE_SUDO_PASSWORD".startsWith(secretPrefix("sudo"))).toBe(false);
});
