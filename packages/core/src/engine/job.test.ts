import { DRIVER_AWAY, unknownOutcome } from "@quorate/sdk/internal";
import { expect, test, vi } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { planPowerOn } from "../plan/power.ts";
import { Session } from "../session/session.ts";
import { Job } from "./job.ts";

/** Runs one step whose first try finds the driver away, and returns how often the driver was waited for. */
async function waitsIn(pick) {
  const awaitDriver = vi.fn(async () => undefined);
  const perform = vi.fn(async () => undefined).mockRejectedValueOnce(unknownOutcome(DRIVER_AWAY, "it is away"));
  const job = new Job({
    session: new Session(builtCluster()),
    signal: new AbortController().signal,
    report: () => undefined,
    services: { sessions: { awaitDriver } },
    actions: { perform },
  });
  await pick(job).run(planPowerOn([{ name: "a" }]));
  expect(perform).toHaveBeenCalledTimes(2);
  return awaitDriver.mock.calls.length;
}

test("a step waits for a driver that is away, unless it cleans up after a cancellation", async () => {
  expect([await waitsIn((job) => job), await waitsIn((job) => job.forCleanUp())]).toEqual([1, 0]);
});
