// Reads the user's files for a create, an apply or a scale, and finds what has changed in them.

import { isDeepStrictEqual } from "node:util";
import type { Call, FullSpec, SpecChange } from "@quorate/sdk/internal";
import { readCharts } from "../../charts/read.ts";
import { chartChanges } from "../../cluster/charts.ts";
import { type Content, contentChanges, reloadsFor, securityChanges } from "../../cluster/content.ts";
import { MASK } from "../../cluster/masks.ts";
import type { Inputs } from "../../cluster/record.ts";
import type { Services } from "../../engine/services.ts";
import { lastApplied } from "../../session/last-applied.ts";
import type { Session } from "../../session/session.ts";
import { readContent, readEtcdCredential, readSecurityFiles, sourcesOf } from "../../session/sources.ts";
import { assertNewPlacesExist } from "../../snapshots/backups/places.ts";
import { appliedDigest, NO_CONTENT } from "../../store/applied.ts";

interface LocalFiles {
  readonly content: Content;
  readonly inputs: Inputs;
  readonly changes: readonly SpecChange[];
}

/** Compares the files with those last applied, so `session` must hold the stored record, and not a draft. */
export async function readLocalFiles(
  session: Session,
  { sessions, helm }: Services,
  wanted: FullSpec,
  call: Call,
): Promise<LocalFiles> {
  const { record } = session;
  await assertNewPlacesExist(record, wanted, call.signal);
  const etcdCredential = wanted.etcd?.external && (await readEtcdCredential(wanted));
  const files = await readContent(wanted);
  const securityFiles = await readSecurityFiles(wanted);
  // If the daemon has lost its copy of the last applied files, all count as new. This apply stores another copy.
  const lastContent =
    record.stage === "proposed"
      ? NO_CONTENT
      : await lastApplied(session, sessions.applied, call).catch(() => NO_CONTENT);
  const charts = await readCharts(helm, wanted, lastContent.charts ?? [], call.signal);
  const content = charts.length > 0 ? { ...files, charts } : files;
  const inputs = { applied: appliedDigest(content), etcdCredential, securityFiles, reloads: record.reloads };
  // After a restore, the cluster may lack the last applied manifests. The record's digest says which ones it has.
  const matchesCluster = (candidate: Content): boolean =>
    sourcesOf(wanted, candidate).digests.manifests === record.manifestsDigest;
  const before = { ...lastContent, manifests: [content, lastContent].find(matchesCluster)?.manifests ?? [] };
  const credentialChanged =
    record.etcdCredential !== undefined && !isDeepStrictEqual(record.etcdCredential, etcdCredential);
  const ofServers = [
    ...(credentialChanged ? [{ path: "etcd.external.credential", from: MASK, to: MASK }] : []),
    ...securityChanges(record.securityFiles, securityFiles),
  ];
  if (record.stage === "built")
    inputs.reloads = reloadsFor(wanted, record.reloads, before, content, ofServers.length > 0);
  const changes = [...contentChanges(before, content), ...chartChanges(before.charts, charts), ...ofServers];
  return { content, inputs, changes };
}
