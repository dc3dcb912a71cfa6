// Recreates etcd from earlier data: `recover` after quorum is lost, and `restore` to go back to a snapshot.

import type { RequestOf } from "@quorate/sdk/internal";
import { draftOf, withSpec } from "../../cluster/membership.ts";
import type { Recovery } from "../../cluster/record.ts";
import type { Job } from "../../engine/job.ts";
import type { ClusterView, OperationType, Preview } from "../../engine/operation-type.ts";
import { assertAccountedFor, assertQuorumLost, withRecovery } from "../../plan/recovery.ts";
import { appliedDigest } from "../../store/applied.ts";
import { converge } from "../apply/converge.ts";
import { checkDraft } from "../apply/preflight.ts";
import { specForExisting } from "../apply/spec.ts";
import type { Recovering } from "./preview.ts";
import { previewRecovery } from "./preview.ts";
import { restoredRecord, specForRecovery } from "./restored-record.ts";

type Kind = "recover" | "restore";

async function preview(
  kind: Kind,
  cluster: ClusterView,
  request: RequestOf<"recover.plan">,
): Promise<Preview<Recovering>> {
  const { session, call, services } = cluster;
  const { record } = session;
  // For a cluster that the daemon knows only from a snapshot, `newRecord` has applied the request's spec already.
  const given = record.stage === "proposed" ? undefined : request.spec;
  const wanted =
    given === undefined
      ? draftOf(record).spec
      : specForRecovery(record, await specForExisting(given, record, services.drivers));
  return session.drafting(withSpec(record, wanted), async (drafted) => ({
    ...(await previewRecovery(drafted, services.snapshots, kind, request, call)),
    wanted,
  }));
}

async function accept(kind: Kind, job: Job, asked: Recovery): Promise<void> {
  job.call.progress("checking which machines answer");
  const wanted = draftOf(job.record);
  const draft = await job.session.drafting(wanted, async (session) => {
    const observed = await job.observe(session);
    await session.sources(job.call);
    // The preview checked this too, but the daemon may have restarted since.
    assertAccountedFor(wanted, observed, asked.lost);
    if (kind === "recover") assertQuorumLost(wanted, observed, asked.lost);
    return withRecovery(wanted, observed, asked);
  });
  await checkDraft(job, draft, await job.session.drafting(draft, (session) => job.observe(session)));
  await job.accept({ ...draft, operation: { ...draft.operation, intent: undefined } });
}

async function run(kind: Kind, job: Job<Recovering>): Promise<void> {
  if (job.intent.rebuild) await accept(kind, job, job.intent.rebuild);
  await converge(job);
}

export const recover: OperationType<"recover", Recovering> = {
  kind: "recover",
  allowedWhile: ["recovering", "protected", "stopped"],
  movesNodes: true,
  preview: (cluster, request) => preview("recover", cluster, request),
  run: (job) => run("recover", job),
};

export const restore: OperationType<"restore", Recovering> = {
  kind: "restore",
  allowedWhile: ["recovering", "stopped"],
  movesNodes: true,
  async newRecord(request, { snapshots, drivers, store }) {
    const { cluster, content } = await snapshots.open(request.name, request.snapshot);
    const saved = { ...cluster, applied: content && appliedDigest(content) };
    return restoredRecord(saved, request, drivers, store.localPorts());
  },
  preview: (cluster, request) => preview("restore", cluster, request),
  run: (job) => run("restore", job),
};
