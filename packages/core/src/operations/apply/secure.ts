// Gives a cluster the safe defaults that it lacks. A key that the user has set stays as it is.
import { assertBuilt } from "../../cluster/guards.ts";
import { withSpec } from "../../cluster/membership.ts";
import { lackingDefaults, unverifiedNote, withSafeDefaults } from "../../cluster/security.ts";
import type { OperationType } from "../../engine/operation-type.ts";
import { observeForPlan } from "../../observe/planning.ts";
import { converge } from "./converge.ts";
import { lossesToDefaults } from "./defaults.ts";
import { previewChange } from "./preview.ts";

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
      losses: [...lossesToDefaults(record, wanted), ...(preview.losses ?? [])],
    };
  },
  run: (job) => converge(job, { leavesDrift: true }),
};
