// Reads the user's files for a create, an apply or a scale, and finds what has changed in them.

import { isDeepStrictEqual } from "node:util";
import type { Call, FullSpec, SpecChange } from "@quorate/sdk/internal";
import { type Content, contentChanges, reloadsFor } from "../../cluster/content.ts";
import { MASK } from "../../cluster/masks.ts";
import type { Inputs } from "../../cluster/record.ts";
import { appliedDigestOf } from "../../cluster/record-access.ts";
import { lastApplied } from "../../session/last-applied.ts";
import type { Session } from "../../session/session.ts";
import { readContent, readEtcdCredential, sourcesOf } from "../../session/sources.ts";
import type { AppliedStore } from "../../store/applied.ts";
import { appliedDigest, NO_CONTENT } from "../../store/applied.ts";

interface LocalFiles {
  readonly content: Content;
  readonly inputs: Inputs;
  readonly changes: readonly SpecChange[];
}

/** Expects the session of the stored record, not of a draft. */
export async function readLocalFiles(
  session: Session,
  applied: AppliedStore,
  wanted: FullSpec,
  call: Call,
): Promise<LocalFiles> {
  const { record } = session;
  const etcdCredential = wanted.etcd?.external && (await readEtcdCredential(wanted));
  const content = await readContent(wanted);
  const inputs = { applied: appliedDigest(content), etcdCredential, reloads: record.reloads };
  // A lost copy of the last applied files is no error, since an apply is how it is replaced.
  const earlier =
    record.stage === "proposed" ? NO_CONTENT : await lastApplied(session, applied, call).catch(() => NO_CONTENT);
  // A restore rolls the cluster's objects back, so only the record's digest says which manifests the cluster has.
  const inCluster = (each: Content): boolean =>
    sourcesOf(wanted, each).digests.manifests === appliedDigestOf(record, "manifests");
  const before = { ...earlier, manifests: [content, earlier].find(inCluster)?.manifests ?? [] };
  const newCredential =
    record.etcdCredential !== undefined && !isDeepStrictEqual(record.etcdCredential, etcdCredential);
  const changes = [
    ...contentChanges(before, content),
    ...(newCredential ? [{ path: "etcd.external.credential", from: MASK, to: MASK }] : []),
  ];
  if (record.stage === "built") inputs.reloads = reloadsFor(wanted, record.reloads, before, content, newCredential);
  return { content, inputs, changes };
}
