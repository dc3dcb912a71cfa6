// The interface between the engine and each kind of operation. The SDK's `Operation` is the public record of one run.
import type { Call, FullSpec, Method, ReplyOf, RequestOf, SpecChange } from "@quorate/sdk/internal";
import { failure } from "@quorate/sdk/internal";
import type { Content } from "../cluster/content.ts";
import type { ClusterRecord, Intent } from "../cluster/record.ts";
import type { Step } from "../plan/graph.ts";
import type { Session } from "../session/session.ts";
import type { Job } from "./job.ts";
import type { Services } from "./services.ts";

type VerbOf<M> = M extends `cluster.${infer Verb}` ? Verb : never;

/** The cluster, as a preview sees it. */
export interface ClusterView {
  /** Read-only: it cannot commit. */
  readonly session: Session;
  readonly call: Call;
  /** The stored record. For an operation that `movesNodes`, the session's record has pending removals withdrawn. */
  readonly stored: ClusterRecord;
  /** True for a start, false for a dry run. A start shows nobody the steps, so only its losses must be complete. */
  readonly starting: boolean;
  readonly services: Services;
}

/** What an operation would do and lose, and what it needs to begin. */
export interface Preview<Own = object> extends Partial<Pick<Plan, "partial" | "findings" | "removes" | "lostVolumes">> {
  readonly steps: readonly Step[];
  /** If there are any, the request must be confirmed. `false` and `undefined` entries are dropped. */
  readonly losses?: readonly (string | false | undefined)[];
  /** The spec that the cluster is to have, if that changes. */
  readonly wanted?: FullSpec;
  readonly intent?: Partial<Own> & Intent;
  /** The content of the user's files, to keep in the state folder. `contentChanges` says what is new in it. */
  readonly content?: Content;
  readonly contentChanges?: readonly SpecChange[];
  /** The record to begin with, in place of the one from `newRecord`. */
  readonly record?: ClusterRecord;
  /** The kind to store and show instead of its own, as when an apply creates a cluster. */
  readonly kind?: string;
}

export type Plan = ReplyOf<"cluster.plan">;

/** `cluster.KIND` starts it, and `KIND.plan` previews it. `Own` are the keys that it adds to its stored intent. */
export interface OperationType<Kind extends VerbOf<Method> = VerbOf<Method>, Own = object> {
  readonly kind: Kind;
  /** The operation is refused while the cluster is in one of these states, unless that state is listed. */
  readonly allowedWhile: readonly ("busy" | "recovering" | "deleting" | "protected" | "stopped")[];
  /** It reads the user's files and applies their manifests. Other operations use the copy from the last apply. */
  readonly readsFiles?: boolean;
  /** It adds or removes nodes. Removals left pending by an earlier operation are withdrawn before it starts. */
  readonly movesNodes?: boolean;
  /** It cancels the operation that is running, starts on a full disk too, and ends by dropping the record. */
  readonly removesCluster?: boolean;
  /** Makes the record for a cluster that the daemon does not know. Without this, such a request is refused. */
  newRecord?(request: RequestOf<`cluster.${Kind}`>, services: Services): Promise<ClusterRecord>;
  /** Changes nothing, and throws a refusal if the operation must not start. */
  preview(cluster: ClusterView, request: RequestOf<`cluster.${Kind}`>): Promise<Preview<Own>>;
  /** Called again after a crash, with the record as it was last committed. */
  run(job: Job<Own>): Promise<void>;
}

export function typeOf(types: readonly OperationType[], kind: string): OperationType {
  const type = types.find((each) => each.kind === kind);
  if (!type) throw failure("state-too-new", `This Quorate has no operation ${kind}`, "Upgrade Quorate, and retry.");
  return type;
}
