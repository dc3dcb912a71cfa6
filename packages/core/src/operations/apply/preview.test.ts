import { expect, test } from "vitest";
import { builtCluster, grown } from "../../cluster/cluster.fixture.ts";
import { unfinishedRollout } from "../../cluster/rollout.ts";
import { previewFromRecords } from "./preview.ts";

const built = builtCluster({ servers: 3, kubernetes: { version: "v1.34.3" } });
const rotating = { ...built, authorities: { rotation: { stage: "trust" } } };
const upgrading = { ...built, roll: { from: "v1.33.4" } };
const lossesOf = (kind, record, change = {}) =>
  previewFromRecords(kind, record, grown(record, change)).losses.filter(Boolean);

test("an unfinished upgrade is finished unasked only by a request for nothing else", () => {
  const finishes = ["This also finishes the upgrade from v1.33.4 to v1.34.3"];
  expect([lossesOf("apply", upgrading), lossesOf("upgrade", upgrading)]).toEqual([[], []]);
  expect(lossesOf("apply", upgrading, { protect: true })).toEqual(finishes);
  expect(lossesOf("scale", upgrading, { agents: 1 })).toEqual(finishes);
});

test("an apply asks before it finishes a stage of a rotation, which restarts the workloads", () => {
  expect(lossesOf("apply", { ...rotating, roll: { restartsPods: true } })).toEqual([
    "This also finishes the replacement of its CAs",
    expect.stringContaining("Every Deployment"),
  ]);
});

test.each([{ from: "v1.33.4" }, { changes: true }])("the rollout %j does not belong to a paused rotation", (roll) => {
  expect(unfinishedRollout({ ...rotating, roll }).command).toBe("quorate apply demo");
});
