import { expect, test, vi } from "vitest";
import { podsLostOn } from "../../clients/kube/drain.ts";
import { volumesOnly } from "../../clients/kube/volumes.ts";
import { builtCluster, healthy, NO_FILES } from "../../cluster/cluster.fixture.ts";
import { notReady } from "../../cluster/faults.fixture.ts";
import { planOf } from "../../engine/plan.ts";
import { observeAfterElection } from "../../observe/planning.ts";
import { previewRepair } from "./preview.ts";

vi.mock("../../clients/kube/drain.ts");
vi.mock("../../clients/kube/volumes.ts");
vi.mock("../../observe/planning.ts");

const built = builtCluster({ agents: [{ name: "db" }] });
const guarded = { ...built, spec: { ...built.spec, protect: true } };
const afterRestart = (record) => ({ ...record, operation: { ...record.operation, error: { code: "still-broken" } } });

/** The agent's kubelet is down, and a volume is on it. */
async function planFor(record, request = {}) {
  vi.mocked(observeAfterElection).mockResolvedValue(notReady(healthy(record), "db"));
  vi.mocked(podsLostOn).mockResolvedValue([]);
  vi.mocked(volumesOnly).mockResolvedValue(["disk"]);
  const session = {
    record,
    isRunning: () => true,
    anyKube: async () => ({}),
    sources: async () => ({ digests: NO_FILES }),
  };
  return planOf(record, record, await previewRepair({ session, call: {} }, request));
}

test("a repair tries what is harmless unasked, and offers a replacement only after that", async () => {
  expect(await planFor(built)).toMatchObject({ losses: [], steps: [{ id: "db: runtime.start" }] });
  expect(await planFor(afterRestart(built))).toMatchObject({ removes: ["db"], lostVolumes: ["disk"] });
});

test("protect keeps a node with a volume from every replacement, and not from a restart", async () => {
  const unattended = { confirm: "id", only: ["db"] };
  expect(await planFor(guarded, unattended)).toMatchObject({ removes: [], steps: [{ id: "db: runtime.start" }] });
  await expect(planFor(afterRestart(guarded), unattended)).rejects.toThrow("would lose disk");
  await expect(planFor(guarded, { replace: ["db"] })).rejects.toThrow("would lose disk");
});
