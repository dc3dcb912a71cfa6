// What the parts of a growth plan share.
import type { Role } from "@quorate/sdk/internal";
import type { Mark, Observation } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import type { Gate, Graph } from "./graph.ts";

/** Digests of the files that the spec names. Each is `undefined` if it names none of that kind. */
export interface Digests {
  /** What was last applied is unknown, so a node keeps the files and registry settings that it has. */
  readonly unsure?: boolean;
  readonly manifests?: string;
  readonly files: Readonly<Partial<Record<Role, string>>>;
  readonly registries?: string;
  /** The `releaseDigest` of each chart, by its name. A chart that has none is left as it is. */
  readonly charts?: ReadonlyMap<string, string>;
  /** The operation has shown, as a loss, that it uninstalls the releases that the spec has dropped. */
  readonly uninstalls?: boolean;
}

/** The `registries` mark of a node whose registry settings have all been removed. */
export const NO_REGISTRIES = "none";

export interface Planning {
  readonly graph: Graph;
  readonly record: ClusterRecord;
  readonly observed: Observation;
  readonly digests: Digests;
  mark(node: ClusterNode, mark: Mark): string | undefined;
  joined(node: ClusterNode): boolean;
}

/** A node, with the gates after which it is configured and has its pod routes. */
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
