// The steps of stopping, starting and restarting nodes, and of a drill.
import type { PlannedStep } from "@quorate/sdk/internal";
import { isServer } from "../cluster/membership.ts";
import type { ClusterNode } from "../cluster/record.ts";

export type PowerAction =
  "drain" | "end its pods" | "hand over" | "halt" | "power off" | "boot" | "await the server" | "await Ready";

export type DrillAction = "settle" | "cut" | "keep writing" | "check the writes";

export type NodeStep<Title extends string = PowerAction> = PlannedStep & {
  readonly title: Title;
  readonly node: string;
};

type Node = Pick<ClusterNode, "name" | "role">;
type Turn<Title> = readonly [node: string, title: Title];

const idOf = ([node, title]: Turn<string>): string => `${node}: ${title}`;
const turns = <const Title>({ name }: Node, ...titles: Title[]): Turn<Title>[] => titles.map((title) => [name, title]);

/** Each follows the one before it, and the first follows `gate`. */
function inSeries<Title extends string>(
  series: readonly Turn<Title>[],
  gate: readonly Turn<Title>[] = [],
): NodeStep<Title>[] {
  return series.map((turn, index) => ({
    id: idOf(turn),
    node: turn[0],
    title: turn[1],
    after: (index === 0 ? gate : series.slice(index - 1, index)).map(idOf),
  }));
}

const returning = (node: Node): Turn<PowerAction>[] =>
  isServer(node) ? turns(node, "await the server", "await Ready") : turns(node, "await Ready");

/**
 * All pods end while the API and DNS still serve them. The leader's etcd ends last. It then has nobody to hand over to,
 * and does not wait 7 s for one that is ending too.
 */
export function planStop(nodes: readonly Node[], leader: string | undefined): NodeStep[] {
  const followers = nodes
    .filter((node) => isServer(node) && node.name !== leader)
    .flatMap((node) => turns(node, "halt"));
  const ended = nodes.flatMap((node) => turns(node, "end its pods"));
  const off = nodes
    .toSorted((a, b) => Number(a.name === leader) - Number(b.name === leader))
    .flatMap((node) =>
      inSeries(turns(node, "halt", "power off"), [...ended, ...(node.name === leader ? followers : [])]),
    );
  return [...ended.flatMap((turn) => inSeries([turn])), ...off];
}

export const planPowerOn = (nodes: readonly Node[]): NodeStep[] =>
  nodes.flatMap((node) => inSeries(turns(node, "boot")));

/** Side by side, since no server serves before a quorum of them runs. */
export const planWaitReady = (nodes: readonly Node[]): NodeStep[] => nodes.flatMap((node) => inSeries(returning(node)));

/**
 * The followers, the leader, and then the agents. Leadership so moves once, to a server that has had its turn. The pods
 * of an only node have nowhere to go.
 */
export function planRestart(
  nodes: readonly Node[],
  leader: string | undefined,
  drains = (_name: string): boolean => nodes.length > 1,
): NodeStep[] {
  const rank = (node: Node): number => (isServer(node) ? Number(node.name === leader) : 2);
  return inSeries(
    nodes
      .toSorted((a, b) => rank(a) - rank(b))
      .flatMap((node): Turn<PowerAction>[] => [
        ...(drains(node.name) ? turns(node, "drain") : []),
        ...turns(node, "end its pods"),
        ...(isServer(node) ? turns(node, "hand over") : []),
        ...turns(node, "halt", "power off", "boot"),
        ...returning(node),
      ]),
  );
}

/** The leader goes first, or leadership could move to a server that has had its turn, and no leader ever be cut. */
export function planDrill(nodes: readonly Node[], leader: string | undefined): NodeStep<PowerAction | DrillAction>[] {
  return inSeries(
    nodes
      .filter(isServer)
      .toSorted((a, b) => Number(b.name === leader) - Number(a.name === leader))
      .flatMap((node): Turn<PowerAction | DrillAction>[] => [
        ...turns(node, "settle", "cut", "keep writing", "boot"),
        ...returning(node),
        ...turns(node, "check the writes"),
      ]),
  );
}
