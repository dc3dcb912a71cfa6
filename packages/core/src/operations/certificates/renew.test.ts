import { expect, test, vi } from "vitest";
import { builtCluster, healthy } from "../../cluster/cluster.fixture.ts";
import { reissuing, withoutFailedChange } from "../../cluster/rollout.ts";
import { observeForPlan } from "../../engine/world.ts";
import { findExpired } from "../../observe/certificates.ts";
import { savedCluster } from "../../store/record.fixture.ts";
import { assessRenewal } from "./renew.ts";

vi.mock("../../observe/certificates.ts");
vi.mock("../../engine/world.ts");

async function assessDuringUpgrade(lapsed) {
  const record = { ...(await savedCluster({ servers: 3 })), roll: { from: "v1.33.4" } };
  vi.mocked(findExpired).mockResolvedValue(lapsed);
  vi.mocked(observeForPlan).mockResolvedValue({ ...healthy(record), kubeNodes: undefined });
  return assessRenewal({ record }, {});
}

test("a renewal does not carry on an unfinished upgrade", async () => {
  await expect(assessDuringUpgrade([])).rejects.toMatchObject({
    problem: { code: "unfinished", message: expect.stringContaining("the upgrade from v1.33.4") },
  });
});

test("once certificates have expired it does, and that has to be confirmed", async () => {
  const { plan } = await assessDuringUpgrade([{ node: "demo-server-1" }]);
  expect(plan.losses).toEqual([expect.stringMatching(/^This also finishes the upgrade from v1.33.4/)]);
});

test("a renewal that no node has kept leaves nothing pending", () => {
  const record = builtCluster();
  expect(withoutFailedChange(reissuing(record, { cluster: "new" }))).toEqual(record);
});
