import { expect, test } from "vitest";
import { overStored, resized, withDefaults } from "./wanted.ts";

const policies = { autoRepair: { after: "5m" }, snapshots: { every: "6h", recipients: ["age1"] } };
const stored = withDefaults({ name: "demo", ...policies });

test("keeps the policies that a later file omits", () => {
  expect(overStored({ name: "demo" }, stored)).toMatchObject(policies);
});

test("turns a policy off only when told to, and keeps the keys beside it", () => {
  expect(overStored({ name: "demo", autoRepair: false, snapshots: { every: "never" } }, stored)).toMatchObject({
    autoRepair: false,
    snapshots: { every: "never", recipients: ["age1"] },
  });
});

test("a node that a count adds gets the settings that the others share, unless one has a name of its own", () => {
  const machine = { mounts: [{ source: "/data", path: "/data" }] };
  const grown = (agents) => resized(withDefaults({ name: "demo", agents }), "agent", 3).at(-1);
  expect(grown([{ machine, labels: { zone: "a" } }, { machine }])).toEqual({ name: "demo-agent-3", machine });
  expect(grown([{ name: "database", machine }])).toEqual({ name: "demo-agent-3" });
});
