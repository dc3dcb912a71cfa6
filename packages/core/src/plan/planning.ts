// What the parts of a growth plan share.
import type { Role } from "@quorate/sdk/internal";
import type { Mark, Observation } from "../cluster/observation.ts";
import type { ClusterNode, ClusterRecord } from "../cluster/record.ts";
import type { Gate, Graph } from "./graph.ts";

/** Of the files that the spec names, as they are now. `undefined` where it names none. */
export interface Digests {
  /** The record does not say what was applied, so a node that has files or registries keeps its own. */
  readonly unsure?: boolean;
  readonly manifests?: string;
  readonly files: Readonly<Partial<Record<Role, string>>>;
  readonly registries?: string;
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
