import { expect, test } from "vitest";
import { newCluster } from "../cluster/cluster.fixture.ts";
import { Sessions } from "./sessions.ts";

function sourcesFor(kind, takesIn, more) {
  const record = newCluster({ manifests: ["/absent/manifest.yaml"] });
  const session = { record: { ...record, ...more, operation: { ...record.operation, kind } } };
  return new Sessions({}, {}, { read: async () => undefined }).sources(session, takesIn, {});
}

test("a restore of a snapshot that has no content reads no manifest", async () => {
  expect((await sourcesFor("restore", false, { stage: "proposed" })).manifests).toEqual([]);
});

test("an apply that was stored with no content reads the files when it is resumed", async () => {
  await expect(sourcesFor("apply", true, { stage: "built" })).rejects.toThrow("/absent/manifest.yaml");
});
