import { expect, test } from "vitest";
import { describeSuccess, failureOf } from "./outcome.ts";

const hintOf = (kind) => failureOf({ cluster: "demo", kind, state: "failed" }, true).hint;

test.each([
  ["create", "quorate apply demo"],
  ["scale", "quorate apply demo"],
  ["restart", "quorate restart demo"],
  ["repair", "quorate repair demo"],
  ["recover", "quorate recover demo"],
  ["restore", "quorate snapshot restore demo FILE"],
])("a failed %s is tried again with `%s`", (kind, command) =>
  expect(hintOf(kind)).toMatch(new RegExp(`Retry: +${command}$`, "m")),
);

test("nobody is told to delete a cluster whose repair has failed", () => {
  expect(hintOf("create")).toContain("quorate delete demo");
  expect(hintOf("repair")).not.toContain("quorate delete");
});

test("an apply that took no step says what it changed", () => {
  const cluster = { name: "demo", phase: "Ready", servers: 1, agents: 0 };
  const apply = { kind: "apply", steps: 0, startedAt: new Date().toISOString() };
  expect(describeSuccess(apply, cluster)).toBe("demo is Ready, and needed no change.");
  expect(describeSuccess({ ...apply, changes: [{ path: "protect", from: true, to: false }] }, cluster)).toMatch(
    /^Changes:\n {2}~ protect: true -> false\n\ndemo is Ready after/,
  );
});
