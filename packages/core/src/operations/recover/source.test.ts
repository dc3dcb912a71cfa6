import { failure } from "@quorate/sdk/internal";
import { expect, test } from "vitest";
import { builtCluster } from "../../cluster/cluster.fixture.ts";
import { chooseSnapshot } from "./source.ts";

const taken = (id, revision, reason = "request") => ({ id, revision, reason, clusterId: "id" });

function folderOf(...snapshots) {
  const open = async (_name, id) => {
    if (id === "damaged") throw failure("snapshot-damaged", "damaged.tar is damaged");
    return { cluster: { id: "id" } };
  };
  return { open, files: { list: async () => ({ snapshots, unreadable: [] }) } };
}

const BEFORE = [taken("good", 10), taken("discarded", 20, "restore")];
const restored = { ...builtCluster(), restored: { snapshot: "good", revision: 1_000_000_020 } };
const choose = (record, ...snapshots) => chooseSnapshot(folderOf(...snapshots), record, undefined, []);

test("a recovery brings back nothing that a restore has discarded", async () => {
  expect((await choose(restored, ...BEFORE)).shown.id).toBe("good");
  expect((await choose(restored, ...BEFORE, taken("later", 1_000_000_030))).shown.id).toBe("later");
  await expect(choose(restored, BEFORE[1])).rejects.toThrow("no sound snapshot");
});

test("where the record does not say what a restore kept, the user chooses", async () => {
  await expect(choose(builtCluster(), ...BEFORE)).rejects.toThrow("may hold data that was then discarded");
});

test("a damaged snapshot that is passed over is named", async () => {
  expect(await choose(builtCluster(), taken("good", 10), taken("damaged", 20))).toMatchObject({
    shown: { id: "good" },
    passedOver: ["Passed over: damaged.tar is damaged."],
  });
});
