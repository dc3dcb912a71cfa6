import { addonDigest, OUTLINES, presentAddons, wantedAddons } from "../cluster/addons.ts";
import { hasDrifted } from "../cluster/drift.ts";
import type { Gate } from "./graph.ts";
import type { Planning, PreparedNode } from "./planning.ts";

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

/** Removes and applies add-ons after `start`. Returns the gate after which their objects exist. */
export function changeAddons(planning: Planning, start: readonly Gate[]): Gate {
  const { graph, record } = planning;
  const removed = presentAddons(record).flatMap((name) =>
    record.spec.addons?.[name]
      ? []
      : graph.cluster("addon.remove", { detail: name, title: `remove ${OUTLINES[name].gives}`, after: start }),
  );
  const applied = outdatedAddons(planning).flatMap((name) =>
    graph.cluster("addon.install", { detail: name, title: `install ${OUTLINES[name].gives}`, after: start }),
  );
  return [...removed, ...applied];
}

/** Returns the gate after which those that have changed work. */
export const awaitAddons = (planning: Planning, after: readonly Gate[]): Gate =>
  outdatedAddons(planning).flatMap((name) =>
    planning.graph.cluster("addon.wait", { detail: name, title: `wait for ${OUTLINES[name].gives}`, after }),
  );
