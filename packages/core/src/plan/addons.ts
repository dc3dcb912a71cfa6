import type { AddonName } from "@quorate/sdk/internal";
import { addonDigest, OUTLINES, presentAddons, wantedAddons } from "../cluster/addons.ts";
import { hasDrifted } from "../cluster/drift.ts";
import type { Gate } from "./graph.ts";
import type { Planning, PreparedNode } from "./planning.ts";
import type { ClusterStepType } from "./steps.ts";

const outdatedAddons = ({ record, observed }: Planning) =>
  wantedAddons(record.spec).filter(
    (name) => record.addons?.[name] !== addonDigest(record, name) || hasDrifted(observed, name),
  );

/** Gives the add-ons' images to each new node, and to all of them before an add-on is applied. */
export function supplyImages(planning: Planning, nodes: readonly PreparedNode[], start: Gate): Map<string, Gate> {
  const { graph, record, joined } = planning;
  const [none, settled] = [wantedAddons(record.spec).length === 0, outdatedAddons(planning).length === 0];
  return new Map(
    nodes.map(({ node, prepared }) => {
      const unless = none || (settled && joined(node));
      return [node.name, unless ? [] : graph.node("addon.images", node, { after: [prepared, start] })];
    }),
  );
}

/** Each add-on is removed or installed beside the others. */
export function planAddons(planning: Planning, start: readonly Gate[], services: Gate, manifests: Gate): void {
  const { graph, record } = planning;
  const step = (type: ClusterStepType, verb: string, name: AddonName, after = start): Gate =>
    graph.cluster(type, { detail: name, title: `${verb} ${OUTLINES[name].gives}`, after });
  for (const name of presentAddons(record)) if (!record.spec.addons?.[name]) step("addon.remove", "remove", name);
  for (const name of outdatedAddons(planning)) {
    // The user's manifests may bring a default StorageClass, which is to stay the default.
    const classes = name === "storage" ? manifests : [];
    // The firewall alone reaches the API through its endpoint, and not through a Service.
    const after = [...start, classes, name === "networkPolicy" ? [] : services];
    step("addon.wait", "wait for", name, [step("addon.install", "install", name, after)]);
  }
}
