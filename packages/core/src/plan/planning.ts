// What the parts of a growth plan share.
import type { Role } from "@quorate/sdk/internal";
import type { Mark, Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Gate, Graph } from "./graph.ts";

/** What must be there before an add-on is applied: an API server, also the controllers and kube-proxy, or also DNS. */
export type Milestone = "api" | "controllers" | "dns";

export interface PlannedAddon {
  readonly name: string;
  /** The title of its step, such as "install the default StorageClass". */
  readonly label: string;
  readonly after: Milestone;
  /** It is applied when this differs from the stored one. `undefined` if the cluster is not to have it. */
  readonly digest: string | undefined;
}

/** Of the files that the spec names, as they are now. `undefined` where it names none. */
export interface Digests {
  /** The record does not say what was applied, so a node that has files or registries keeps its own. */
  readonly unsure?: boolean;
  readonly manifests?: string;
  readonly files: Readonly<Partial<Record<Role, string>>>;
  readonly registries?: string;
  /** They are applied in this order. */
  readonly addons?: readonly PlannedAddon[];
}

/** The mark of a node whose registries have all been taken away again. */
export const NO_REGISTRIES = "none";

export interface Planning {
  readonly graph: Graph;
  readonly record: ClusterRecord;
  readonly observed: Observation;
  readonly digests: Digests;
  mark(node: ClusterNode, mark: Mark): string | undefined;
  joined(node: ClusterNode): boolean;
}

/** A node on its way: the gates that it has passed so far. */
export interface PreparedNode {
  readonly node: ClusterNode;
  readonly prepared: Gate;
  readonly routed: Gate;
}

export interface StartedNode {
  readonly node: ClusterNode;
  readonly kubelet: Gate;
  /** The server's control plane runs. */
  readonly controlling: Gate;
}
