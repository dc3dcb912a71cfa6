import { expect, test, vi } from "vitest";
import { metadataFile } from "../kubeadm/node-metadata.ts";
import { builtCluster } from "./cluster.fixture.ts";
import { configurationDigest, currentMarks, digestOf, isOutdated } from "./digests.ts";
import { nodesIn } from "./record-access.ts";
import { rolloutTo, withoutFailedChange } from "./rollout.ts";

vi.mock("@quorate/sdk/internal", async (original) => {
  const real = await original();
  const FIELDS = { ...real.FIELDS, maxPods: { onChange: "rollout" } };
  return { ...real, FIELDS };
});

const built = builtCluster({ agents: 1 });
const spec = { ...built.spec, maxPods: 50 };

test("a made-up row of FIELDS is rolled out, rolled back, and kept for an adoption", () => {
  const changing = { ...built, spec, roll: rolloutTo(built, spec) };
  for (const role of ["server", "agent"]) expect(isOutdated(changing, role, currentMarks(built, role))).toBe(true);
  expect(withoutFailedChange(changing).spec).toEqual(built.spec);
  expect(JSON.parse(metadataFile(changing, nodesIn(changing)[0]).content).cluster.spec.maxPods).toBe(50);
});

test("it leaves the digest of a cluster that does not set it as it was", () => {
  expect(configurationDigest(built, "agent")).toBe(digestOf(undefined, undefined, false));
});
