// The steps that put objects into the cluster: the add-ons', and the user's manifests.
import { type AddonName, waitFor } from "@quorate/sdk/internal";
import { applyManifests } from "../clients/kube/manifests.ts";
import { listNodes } from "../clients/kube/nodes.ts";
import { addonDigest, OUTLINES } from "../cluster/addons.ts";
import { addonApplied, manifestsApplied } from "../cluster/transitions/setup.ts";
import type { Bundles } from "../node/bundles.ts";
import { addonCondition } from "../observe/addons.ts";
import type { ActionTable, ClusterAction, StepCall } from "../session/action.ts";
import type { Session } from "../session/session.ts";
import { supplyImages } from "./images.ts";
import { installAddon } from "./install.ts";
import { assertOutsidePool } from "./pool.ts";
import { removeAddon } from "./remove.ts";

const ofAddon =
  (action: (session: Session, name: AddonName, call: StepCall) => Promise<void>): ClusterAction =>
  (session, call) =>
    action(session, call.step.detail as AddonName, call);

async function awaitAddon(session: Session, name: AddonName, call: StepCall): Promise<void> {
  const { signal } = call;
  const probe = async (): Promise<void> => {
    const kube = await session.anyKube(signal);
    const condition = await addonCondition(kube, session.record, name, await listNodes(kube, signal), signal);
    if (!condition.ok) throw new Error(condition.message);
  };
  await waitFor(OUTLINES[name].gives, call, probe, { everyMs: 300 * session.timeoutScale });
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
