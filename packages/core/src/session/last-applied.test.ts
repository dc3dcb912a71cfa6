import { expect, test } from "vitest";
import { newCluster } from "../cluster/cluster.fixture.ts";
import { sourcesFor } from "./last-applied.ts";

function sourcesWith(readsFiles, more) {
  const record = { ...newCluster({ manifests: ["/absent/manifest.yaml"] }), ...more };
  return sourcesFor({ record }, { read: async () => undefined }, readsFiles, {});
}

test("a restore of a snapshot that has no content reads no manifest", async () => {
  expect((await sourcesWith(false, { stage: "proposed", rebuild: {} })).manifests).toEqual([]);
});

test("an apply that was stored with no content reads the files when it is resumed", async () => {
  await expect(sourcesWith(true, { stage: "built" })).rejects.toThrow("/absent/manifest.yaml");
});
