// What a kind of operation gives the engine. The SDK's `Operation` is the public record of one run.
import type { Call, FullSpec, Method, ReplyOf, RequestOf, SpecChange } from "@quorate/sdk/internal";
import { failure } from "@quorate/sdk/internal";
import type { Content } from "../cluster/content.ts";
import type { ClusterRecord, Intent } from "../cluster/record.ts";
import type { Step } from "../plan/graph.ts";
import type { Session } from "../session/session.ts";
import type { Job } from "./job.ts";
import type { Services } from "./services.ts";

type VerbOf<M> = M extends `cluster.${infer Verb}` ? Verb : never;

/** A cluster as a request finds it. */
export interface ClusterView {
  /** It cannot change the record. */
  readonly session: Session;
  readonly call: Call;
  /** The record as it is stored. The session's differs only for an operation that `movesNodes`. */
  readonly stored: ClusterRecord;
  /** The request starts the operation, so nobody will read the steps. Only the losses must be complete. */
  readonly starting: boolean;
  readonly services: Services;
}

/** What an operation would do and lose, and what it needs to begin. */
export interface Preview<Own = object> extends Partial<Pick<Plan, "partial" | "findings" | "removes" | "lostVolumes">> {
  readonly steps: readonly Step[];
  /** A request that has any must be confirmed. Entries that are no text are dropped. */
  readonly losses?: readonly (string | false | undefined)[];
  /** The spec that the cluster is to have, if that changes. */
  readonly wanted?: FullSpec;
  readonly intent?: Partial<Own> & Intent;
  /** The content of the user's files, for the state folder to keep, and what is new in it. */
  readonly content?: Content;
  readonly contentChanges?: readonly SpecChange[];
  /** The record to begin with, in place of the one from `newRecord`. */
  readonly record?: ClusterRecord;
  /** The kind to record it as, in place of its own. */
  readonly kind?: string;
}

export type Plan = ReplyOf<"cluster.plan">;

/** `cluster.KIND` starts it, and `KIND.plan` previews it. `Own` are the keys that it adds to its stored intent. */
export interface OperationType<Kind extends VerbOf<Method> = VerbOf<Method>, Own = object> {
  readonly kind: Kind;
  /** A cluster that is in any other of these states refuses it. */
  readonly allowedWhile: readonly ("recovering" | "deleting" | "protected" | "stopped")[];
  /** It reads the user's files, and applies their manifests. Any other works from what was last applied. */
  readonly readsFiles?: boolean;
  /** It would carry out the removals that an earlier operation has left, so those are withdrawn first. */
  readonly movesNodes?: boolean;
  /** It cancels the operation that is running, starts on a full disk too, and ends by dropping the record. */
  readonly removesCluster?: boolean;
  /** For a name that the daemon does not know. Without this, such a request is refused. */
  newRecord?(request: RequestOf<`cluster.${Kind}`>, services: Services): Promise<ClusterRecord>;
  /** It changes nothing, and throws a refusal if the operation must not start. */
  preview(cluster: ClusterView, request: RequestOf<`cluster.${Kind}`>): Promise<Preview<Own>>;
  /** It is called again after a crash, with the record as it was last committed. */
  run(job: Job<Own>): Promise<void>;
}

export function typeOf(types: readonly OperationType[], kind: string): OperationType {
  const type = types.find((each) => each.kind === kind);
  if (!type) throw failure("state-too-new", `This Quorate has no operation ${kind}`, "Use the one that started it.");
  return type;
}
