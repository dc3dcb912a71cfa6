// Replaces the key that encrypts Secrets. The rollout goes through the stages by itself.
import { refusal } from "@quorate/sdk/internal";
import { assertBuilt } from "../../cluster/guards.ts";
import { assertKeyMayChange } from "../../cluster/key-guards.ts";
import type { Observation } from "../../cluster/observation.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { hasOtherRollout, unfinishedRollout, withKeyRotation } from "../../cluster/rollout.ts";
import { isOn } from "../../cluster/security.ts";
import type { OperationType } from "../../engine/operation-type.ts";
import { awaitReady } from "../../engine/readiness.ts";
import { observeForPlan } from "../../observe/planning.ts";
import { outageOfRollout } from "../../plan/outage.ts";
import { planRollout } from "../../plan/rollout.ts";
import { assertCanRollOut, rollOut } from "../rollout/rollout.ts";

const STAGES =
  "Each server is restarted three times: to read with the new key, to write with it, and, once every Secret is rewritten, to drop the old.";

/** The record with which the rotation begins, or goes on. */
function rekeying(record: ClusterRecord, observed: Observation): ClusterRecord {
  const { name, roll: rollout } = record;
  assertBuilt(record);
  if (!isOn(record, "encryptSecrets"))
    throw refusal(
      "nothing-to-rotate",
      `Quorate does not encrypt the Secrets of ${name}`,
      "Apply `security.encryptSecrets: true`. With an `encryption-provider-config` of your own, change the keys in that file.",
    );
  assertKeyMayChange(record, observed);
  if (hasOtherRollout(record, "rekey")) {
    const { what, command } = unfinishedRollout(record);
    throw refusal("unfinished", `${name} has yet to finish ${what}`, `Finish it with \`${command}\` first.`);
  }
  assertCanRollOut(record, observed);
  return rollout ? record : withKeyRotation(record);
}

export const rekey: OperationType<"rekey"> = {
  kind: "rekey",
  allowedWhile: ["protected"],
  async preview({ session, call }) {
    const { record } = session;
    const observed = await observeForPlan(session, call);
    const steps = planRollout(rekeying(record, observed), observed);
    return { steps, partial: true, findings: [STAGES], losses: [outageOfRollout(record)] };
  },
  async run(job) {
    if (!job.isResumed) await job.accept(rekeying(job.record, await job.observe()));
    await rollOut(job);
    await awaitReady(job);
  },
};
