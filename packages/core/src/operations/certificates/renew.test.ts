import { expect, test, vi } from "vitest";
import { builtCluster, healthy } from "../../cluster/cluster.fixture.ts";
import { withoutFailedChange, withReissue } from "../../cluster/rollout.ts";
import { findExpired } from "../../kubeadm/expired.ts";
import { observeForPlan } from "../../observe/planning.ts";
import { savedCluster } from "../../store/record.fixture.ts";
import { renew } from "./renew.ts";

vi.mock("../../kubeadm/expired.ts");
vi.mock("../../observe/planning.ts");

async function previewDuringUpgrade(expired) {
  const record = { ...(await savedCluster({ servers: 3 })), roll: { from: "v1.33.4" } };
  vi.mocked(findExpired).mockResolvedValue(expired);
  vi.mocked(observeForPlan).mockResolvedValue({ ...healthy(record), kubeNodes: undefined });
  return renew.preview({ session: { record }, call: {} });
}

test("a renewal does not carry on an unfinished upgrade", async () => {
  await expect(previewDuringUpgrade([])).rejects.toMatchObject({
    problem: { code: "unfinished", message: expect.stringContaining("the upgrade from v1.33.4") },
  });
});

test("once certificates have expired it does, and that has to be confirmed", async () => {
  const { losses } = await previewDuringUpgrade([{ node: "demo-server-1" }]);
  expect(losses.filter(Boolean)).toEqual([expect.stringMatching(/^This also finishes the upgrade from v1.33.4/)]);
});

test("a renewal that no node has kept leaves nothing pending", () => {
  const record = builtCluster();
  expect(withoutFailedChange(withReissue(record, { cluster: "new" }))).toEqual(record);
});
