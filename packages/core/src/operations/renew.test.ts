import { expect, test, vi } from "vitest";
import { builtCluster, healthy } from "../cluster/cluster.fixture.ts";
import { reissuing, withoutFailedChange } from "../cluster/roll.ts";
import { findLapsed } from "../kubeadm/certificates.ts";
import { savedCluster } from "../store/record.fixture.ts";
import { assessRenewal } from "./renew.ts";
import { look } from "./world.ts";

vi.mock("../kubeadm/certificates.ts");
vi.mock("./world.ts");

async function assessDuringUpgrade(lapsed) {
  const record = { ...(await savedCluster({ servers: 3 })), roll: { from: "v1.33.4" } };
  vi.mocked(findLapsed).mockResolvedValue(lapsed);
  vi.mocked(look).mockResolvedValue({ ...healthy(record), kubeNodes: undefined });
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
