// Gives a cluster the safe defaults that it lacks. A key that the user has set stays as it is.
import { assertBuilt } from "../../cluster/guards.ts";
import { withSpec } from "../../cluster/membership.ts";
import { needsRollout } from "../../cluster/rollout.ts";
import { lackingDefaults, unverifiedNote, withSafeDefaults } from "../../cluster/security.ts";
import type { OperationType } from "../../engine/operation-type.ts";
import { observeForPlan } from "../../observe/planning.ts";
import { converge } from "./converge.ts";
import { previewChange } from "./preview.ts";

const RESTARTS = "Each node is restarted in turn, and each server up to three times. Pods keep running";
const SHORT_TOKENS = "A pod that reads its service account's token only once loses the API an hour after it starts";

export const secure: OperationType<"secure"> = {
  kind: "secure",
  allowedWhile: ["protected"],
  movesNodes: true,
  async preview({ session, call }) {
    const { record } = session;
    assertBuilt(record);
    const observed = await observeForPlan(session, call);
    const lacking = lackingDefaults(record, observed);
    const wanted = withSafeDefaults(record.spec, lacking);
    const preview = await session.drafting(withSpec(record, wanted), async (drafted) => {
      const { digests } = await drafted.sources(call);
      return previewChange("secure", drafted, record, [], digests, call);
    });
    return {
      ...preview,
      wanted,
      findings: [...(preview.findings ?? []), ...unverifiedNote(record, observed).map((note) => `Its ${note}.`)],
      losses: [
        needsRollout(record, wanted) && RESTARTS,
        lacking.includes("harden") && SHORT_TOKENS,
        ...(preview.losses ?? []),
      ],
    };
  },
  run: (job) => converge(job, { leavesDrift: true }),
};
