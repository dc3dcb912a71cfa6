import { messageOf, ProblemError, problemOf, type SnapshotReason } from "@quorate/sdk/internal";
import type { ActionTable } from "../session/action.ts";
import type { Snapshots } from "./snapshots.ts";

const SKIP_HINT = "To remove the server with no snapshot, run this again with --no-snapshot.";

export const snapshotActions = ({ snapshots }: { snapshots: Snapshots }): ActionTable => ({
  async "snapshot.save"(session, call) {
    const reason = call.step.detail as SnapshotReason;
    if (reason === "removal" && session.record.operation.intent?.skipsSnapshot)
      return call.progress("skipped, as asked");
    try {
      call.progress(`saved ${(await snapshots.take(session, reason, call)).path}`);
    } catch (error) {
      if (call.signal.aborted || reason === "upgrade") throw error;
      // A failed snapshot must not block a restore, and each server keeps a copy of its data anyway.
      if (reason === "restore") return call.warn(`No snapshot of the present data was taken: ${messageOf(error)}`);
      const problem = problemOf(error);
      throw new ProblemError({ ...problem, hint: [problem.hint, SKIP_HINT].filter(Boolean).join("\n") });
    }
  },
});
