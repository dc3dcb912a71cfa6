import { refusal, within } from "@quorate/sdk/internal";
import type { OperationType } from "../../engine/operation-type.ts";
import { resetAllHosts } from "../../node/reset.ts";

const RELEASE_WITHIN_MS = 4 * 60_000;

export const deleteCluster: OperationType<"delete"> = {
  kind: "delete",
  allowedWhile: ["busy", "recovering", "deleting", "stopped"],
  removesCluster: true,
  async preview({ stored: { name, handBuilt, stage } }, { wipe }) {
    if (handBuilt && !wipe && stage !== "deleting")
      throw refusal(
        "needs-wipe",
        `${name} was adopted, and Quorate does not destroy what it did not make unless it is told to`,
        `Add --wipe to reset its hosts, or run \`quorate forget ${name}\` to leave it running.`,
      );
    return { steps: [], losses: [`Deleting ${name} destroys all its data`] };
  },
  run({ session, call }) {
    call.progress("releasing the machines");
    return within(RELEASE_WITHIN_MS * session.timeoutScale, call.signal, (signal) =>
      session.record.borrowed
        ? resetAllHosts(session, { ...call, signal })
        : session.fleet.release("all", { ...call, signal }),
    );
  },
};
