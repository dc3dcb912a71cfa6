// An add-on is a set of manifests that Quorate applies to the cluster.

import type { Call } from "@quorate/sdk/internal";
import { waitFor } from "@quorate/sdk/internal";
import type { KubeClient } from "../clients/kube/client.ts";
import { applyManifests } from "../clients/kube/manifests.ts";
import type { Manifest } from "../cluster/content.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { addonApplied } from "../cluster/transitions/setup.ts";
import type { Digests, PlannedAddon } from "../plan/planning.ts";
import type { ActionTable } from "../session/action.ts";
import type { Session } from "../session/session.ts";
import type { Sources } from "../session/sources.ts";

export interface Addon extends Omit<PlannedAddon, "digest"> {
  /** The add-on is applied whenever this changes. `undefined` if the cluster should not have it. */
  digest(record: ClusterRecord, sources: Sources): string | undefined;
  manifests(session: Session, call: Call): Promise<readonly Manifest[]>;
  /** Throws until the add-on works. The add-on's step polls it. */
  assertReady?(kube: KubeClient, signal: AbortSignal): Promise<void>;
}

/** The digests that the planner compares with those in the record and in each node's marks. */
export const digestsOf = (record: ClusterRecord, sources: Sources, addons: readonly Addon[]): Digests => ({
  ...sources.digests,
  addons: addons.map((addon) => ({ ...addon, digest: addon.digest(record, sources) })),
});

export const addonActions = ({ addons }: { addons: readonly Addon[] }): ActionTable => ({
  async "addon.apply"(session, call) {
    const { signal, step } = call;
    const addon = addons.find(({ name }) => name === step.detail);
    const digest = addon?.digest(session.record, await session.sources(call));
    if (!addon || !digest) throw new Error(`${session.record.name} has no add-on ${step.detail}`);
    await applyManifests(() => session.anyKube(signal), await addon.manifests(session, call), call);
    await waitFor(addon.name, call, async () => addon.assertReady?.(await session.anyKube(signal), signal));
    await session.commit(addonApplied(addon.name, digest));
  },
});
