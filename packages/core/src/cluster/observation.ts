import type { AddonName, Machine, Taint } from "@quorate/sdk/internal";
import { peerUrl } from "./addresses.ts";
import type { Release } from "./charts.ts";
import type { Condition } from "./conditions.ts";
import type { Member, MemberReport } from "./quorum.ts";
import type { Installation } from "./record.ts";

/** A marker that a step leaves on a machine when it is done. Some hold a digest of what the step wrote. */
export type Mark =
  | "bundle"
  | "proxy"
  | "balancer"
  | "certificates"
  | "files"
  | "registries"
  | "network"
  | "prepared"
  | "kubelet"
  | "joined"
  | "restored"
  | "binaries"
  | "images"
  | "rolling"
  | "dormant"
  | "emptied";

/** The part of a machine's setup that has drifted. `everything` means that only the machine's data is left. */
export type MachinePart =
  | Extract<Mark, "proxy" | "files" | "registries" | "balancer" | "network" | "kubelet">
  | "manifests"
  | "address"
  | "everything";

/** Something that Quorate set up has been changed or removed. A `note` is only reported, and never fixed. */
export interface Drift<Part = Installation | AddonName | "ports" | "note"> {
  readonly part: Part;
  readonly what: string;
}

export interface MachineFacts {
  readonly marks: Readonly<Partial<Record<Mark, string>>>;
  readonly etcdData: boolean;
  readonly drift?: readonly Drift<MachinePart>[];
}

export interface KubeNode {
  readonly name: string;
  readonly resourceVersion: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
  /** As a `NodeRecord` has it. */
  readonly podCIDR?: string;
  readonly kubeletVersion?: string;
  readonly address?: string;
  readonly ipv6Address?: string;
  /** `no-network` is a running kubelet whose only complaint is the missing pod network. */
  readonly condition: "ready" | "no-network" | "not-ready";
  readonly message: string;
}

export interface NodeObservation {
  readonly machine?: Machine;
  /** The user's host answers but is not marked as this cluster's, so there is no `machine`. */
  readonly unclaimed?: boolean;
  /** Read only for planning and for `status`, from machines that are running. */
  readonly facts?: MachineFacts;
  readonly etcd?: Condition & { readonly leads?: boolean; readonly report?: MemberReport };
  readonly api?: Condition;
}

export interface Expiry {
  readonly name: string;
  readonly expiresAt: string;
}

/** The state of a cluster at one moment. A field is `undefined` if it could not be read. */
export interface Observation {
  readonly nodes: ReadonlyMap<string, NodeObservation>;
  readonly members?: readonly Member[];
  readonly kubeNodes?: ReadonlyMap<string, KubeNode>;
  readonly endpoint?: Condition;
  readonly dns?: Condition;
  /** Those that are installed. */
  readonly addons?: ReadonlyMap<AddonName, Condition>;
  /** Drift in the cluster's objects and published ports. A machine's drift is in its `facts`. */
  readonly drift?: readonly Drift[];
  /** By `NAMESPACE/NAME`. Read only for planning, if the spec has charts. */
  readonly releases?: ReadonlyMap<string, Release>;
  /** Soonest first. */
  readonly certificates?: readonly Expiry[];
  /** By endpoint. */
  readonly externalEtcd?: ReadonlyMap<string, NonNullable<NodeObservation["etcd"]>>;
}

export const marksOf = ({ nodes }: Observation, { name }: { readonly name: string }): MachineFacts["marks"] =>
  nodes.get(name)?.facts?.marks ?? {};

export const memberAt = (members: readonly Member[] | undefined, machine: Machine | undefined): Member | undefined =>
  machine && members?.find((member) => member.peerUrl === peerUrl(machine.address));

/** The node's etcd member, found by its machine's address or else by its stored peer URL. */
export const memberOfNode = (
  { members, nodes }: Observation,
  node: { name: string; peerUrl?: string },
): Member | undefined =>
  memberAt(members, nodes.get(node.name)?.machine) ?? members?.find((member) => member.peerUrl === node.peerUrl);

/** The server's API is healthy, and so is its etcd member, unless etcd is external. */
export const isServing = (node: NodeObservation | undefined): boolean =>
  node?.api?.ok === true && node.etcd?.ok !== false;

export function unmanagedMembers({ members = [], nodes }: Observation): Member[] {
  const ours = new Set([...nodes.values()].map(({ machine }) => memberAt(members, machine)));
  // A member whose machine is gone is still known by its name.
  return members.filter((member) => !ours.has(member) && !(nodes.has(member.name) && !nodes.get(member.name)?.machine));
}

export const unmanagedNodes = ({ kubeNodes, nodes }: Observation): KubeNode[] =>
  [...(kubeNodes?.values() ?? [])].filter(({ name }) => !nodes.has(name));

export const lacksAddress = (node: NodeObservation | undefined, which = ""): boolean =>
  node?.facts?.drift?.some(({ part, what }) => part === "address" && what.endsWith(which)) ?? false;

export const notReady = (nodes: ReadonlyMap<string, KubeNode>): KubeNode[] =>
  [...nodes.values()].filter(({ condition }) => condition !== "ready");
