// Turns an operation's preview into the plan that a client is shown.

import { sha256 } from "@quorate/sdk/internal";
import { changesTo, removalsAmong } from "../cluster/changes.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { isNew } from "../cluster/record-access.ts";
import { withdrawable } from "../cluster/withdrawal.ts";
import type { Plan, Preview } from "./operation-type.ts";

/** `base` is the record that the operation begins with: `stored`, without any removals that it withdraws. */
export function planOf(stored: ClusterRecord, base: ClusterRecord, preview: Preview): Plan {
  const { findings = [], removes = [], lostVolumes = [], partial = false, contentChanges = [] } = preview;
  const keys = changesTo(stored, preview.wanted ?? base.spec);
  const changes = [...keys.map(({ field: _field, ...change }) => change), ...contentChanges];
  const volumes = lostVolumes.length > 0 && `These PersistentVolumes are lost: ${lostVolumes.join(", ")}`;
  const losses = [...(preview.losses ?? []), volumes, ...removalsAmong(keys)].flatMap((loss) => loss || []);
  const staying = withdrawable(stored).flatMap(({ name }) => (base === stored || removes.includes(name) ? [] : name));
  const withdrawal = staying.length > 0 ? [`The unfinished removal of ${staying.join(", ")} is withdrawn.`] : [];
  return {
    cluster: base.name,
    clusterId: base.id,
    findings: [...withdrawal, ...findings],
    changes,
    losses,
    loss: losses.join(". ") || null,
    removes,
    lostVolumes,
    steps: preview.steps.map(({ type: _type, detail: _detail, ...step }) => step),
    partial,
    // The digest leaves out the steps: they vary with the cluster's state, and the user agrees only to the losses.
    digest: sha256(JSON.stringify([isNew(base) || base.id, changes, losses])).slice(0, 16),
  };
}
