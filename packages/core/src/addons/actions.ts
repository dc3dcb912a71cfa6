// The steps that put objects into the cluster: the add-ons', and the user's manifests.
import { type AddonName, type Call, waitFor } from "@quorate/sdk/internal";
import { applyManifests } from "../clients/kube/manifests.ts";
import { listNodes } from "../clients/kube/nodes.ts";
import { addonDigest, OUTLINES } from "../cluster/addons.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { addonApplied, manifestsApplied } from "../cluster/transitions/setup.ts";
import type { Bundles } from "../node/bundles.ts";
import { addonCondition } from "../observe/addons.ts";
import type { ActionTable, ClusterAction, StepCall } from "../session/action.ts";
import type { Session } from "../session/session.ts";
import { supplyImages } from "./images.ts";
import { installAddon } from "./install.ts";
import { waitOrWarn } from "./patience.ts";
import { assertOutsidePool } from "./pool.ts";
import { removeAddon } from "./remove.ts";

const ofAddon =
  (action: (session: Session, name: AddonName, call: StepCall) => Promise<void>): ClusterAction =>
  (session, call) =>
    action(session, call.step.detail as AddonName, call);

/** In any other operation, such as a repair, an add-on is applied only because the nodes have changed. */
const asksForAddons = ({ operation: { kind, changes = [] }, stage }: ClusterRecord): boolean =>
  (stage !== "built" && ["create", "apply"].includes(kind)) ||
  changes.some(({ path }) => /^(addons\.|kubernetes\.version)/.test(path));

async function awaitAddon(session: Session, name: AddonName, call: StepCall): Promise<void> {
  const probe = async (signal: AbortSignal): Promise<void> => {
    const kube = await session.anyKube(signal);
    const condition = await addonCondition(kube, session.record, name, await listNodes(kube, signal), signal);
    if (!condition.ok) throw new Error(condition.message);
  };
  const wait = (limited: Call) =>
    waitFor(OUTLINES[name].gives, limited, () => probe(limited.signal), { everyMs: 300 * session.timeoutScale });
  await (asksForAddons(session.record) ? wait(call) : waitOrWarn(session, call, wait));
  await session.commit(addonApplied(name, addonDigest(session.record, name)));
}

export const addonActions = ({ bundles }: { bundles: Bundles }): ActionTable => ({
  async "addon.images"(session, node, call) {
    await assertOutsidePool(session, node.name, call);
    await supplyImages(session, node, bundles, call);
  },
  "addon.install": ofAddon(installAddon),
  "addon.wait": ofAddon(awaitAddon),
  "addon.remove": ofAddon(removeAddon),
  async "manifests.apply"(session, call) {
    const { manifests, digests } = await session.sources(call);
    await applyManifests(() => session.anyKube(call.signal), manifests, call);
    await session.commit(manifestsApplied(digests.manifests));
  },
});
