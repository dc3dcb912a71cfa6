// Every operation starts here: guards, preview, confirmation, store, run.

import { randomUUID } from "node:crypto";
import type { Operation } from "@quorate/sdk/internal";
import { clusterName, refusal, Turns, within } from "@quorate/sdk/internal";
import { withoutDigests } from "../cluster/content.ts";
import {
  asRefusal,
  assertConfirmed,
  assertNotDeleting,
  assertNotRecovering,
  assertStarted,
  assertUnprotected,
} from "../cluster/guards.ts";
import type { ClusterRecord, StoredOperation } from "../cluster/record.ts";
import { isNew } from "../cluster/record-access.ts";
import { deletionStarted, operationStarted } from "../cluster/transitions/operation.ts";
import { withdrawn } from "../cluster/withdrawal.ts";
import { silentCall } from "../session/session.ts";
import type { OperationType, Plan, Preview } from "./operation-type.ts";
import { typeOf } from "./operation-type.ts";
import type { Pace } from "./pace.ts";
import { planOf } from "./plan.ts";
import type { Runner } from "./runner.ts";
import { DAEMON_USER, type Sender } from "./sender.ts";
import type { Services } from "./services.ts";

/** A preview may have to verify a large snapshot. */
const PREVIEW_WITHIN_MS = 5 * 60_000;

const GUARDS = {
  recovering: assertNotRecovering,
  deleting: assertNotDeleting,
  protected: assertUnprotected,
  stopped: assertStarted,
};

/** The fields that the engine reads. The operation gets the whole request. */
export interface OperationRequest {
  readonly name?: string;
  readonly spec?: unknown;
  readonly confirm?: string;
  readonly digest?: string;
  readonly snapshot?: unknown;
  readonly timeoutMs?: number;
  /** Absent if the daemon acts by itself. */
  readonly sender?: Sender;
}

interface Previewed {
  readonly base: ClusterRecord;
  readonly preview: Preview;
  readonly plan: Plan;
}

/** The cluster that a request is about. Empty if its spec has no valid name, which the operation then refuses. */
export const nameIn = ({ name, spec }: OperationRequest): string =>
  name ?? clusterName.safeParse((spec as { name?: unknown } | null)?.name).data ?? "";

export const newOperation = (
  { id, name }: Pick<ClusterRecord, "id" | "name">,
  kind: string,
  more: Partial<StoredOperation>,
): StoredOperation => ({
  id: randomUUID(),
  cluster: name,
  clusterId: id,
  kind,
  state: "running",
  startedAt: new Date().toISOString(),
  steps: 0,
  ...more,
});

const askedFor = ({ sender, timeoutMs }: OperationRequest): Partial<StoredOperation> =>
  sender ? { id: sender.id, user: sender.user ?? undefined, ...sender.origin, timeoutMs } : { user: DAEMON_USER };

/** Checks the request's `digest` and `confirm`. Without a digest, it agrees to whatever the plan is now. */
function assertAgreed({ base, plan }: Previewed, { confirm, digest }: OperationRequest): void {
  if (digest !== undefined && digest !== plan.digest)
    throw refusal(
      "plan-changed",
      `The plan for ${base.name} is no longer the one that was agreed to${plan.loss ? `. Now: ${plan.loss}` : ""}`,
      "Ask for the plan again.",
    );
  if (plan.loss) assertConfirmed(base, confirm, plan.loss);
}

export class Admission {
  private readonly turns = new Turns();

  constructor(
    readonly types: readonly OperationType[],
    private readonly services: Services,
    private readonly runner: Runner,
    private readonly pace: Pace,
  ) {}

  async plan(kind: string, request: OperationRequest): Promise<Plan> {
    return (await this.preview(typeOf(this.types, kind), request, false)).plan;
  }

  /** Stores the operation before it returns, so that it survives a crash. Null if there is no cluster to remove. */
  start<Request extends OperationRequest>(kind: string, request: Request): Promise<Operation | null> {
    const type = typeOf(this.types, kind);
    return this.inTurn(nameIn(request), async (stored) => {
      if (type.removesCluster && !stored) return null;
      const previewed = await this.preview(type, request, true);
      assertAgreed(previewed, request);
      return type.removesCluster ? this.beginRemoval(kind, previewed, request) : this.begin(kind, previewed, request);
    });
  }

  /** Handles the requests about one cluster name one at a time. */
  inTurn<T>(name: string, decide: (record: ClusterRecord | undefined) => Promise<T>): Promise<T> {
    return this.turns.take(name, undefined, () => this.pace.run(name, () => decide(this.services.store.find(name))));
  }

  private async preview(type: OperationType, request: OperationRequest, starting: boolean): Promise<Previewed> {
    const { services } = this;
    const stored = await this.recordFor(type, request);
    const record = type.movesNodes && stored.stage !== "proposed" ? withdrawn(stored) : stored;
    const session = await this.services.sessions.open(record).catch(asRefusal);
    const preview = await within(PREVIEW_WITHIN_MS * session.timeoutScale, undefined, (signal) =>
      type.preview({ session, call: silentCall(signal), stored, starting, services }, request as never),
    )
      .catch(asRefusal)
      .finally(() => session.close());
    const base = preview.record ?? record;
    return { base, preview, plan: planOf(preview.record ?? stored, base, preview) };
  }

  private async recordFor(type: OperationType, request: OperationRequest): Promise<ClusterRecord> {
    const { store } = this.services;
    if (type.newRecord && !store.find(nameIn(request))) return type.newRecord(request as never, this.services);
    const record = store.get(nameIn(request));
    if (!type.allowedWhile.includes("busy")) this.runner.assertIdle(record);
    for (const [state, guard] of Object.entries(GUARDS))
      if (!type.allowedWhile.some((allowed) => allowed === state)) guard(record);
    return record;
  }

  private async begin(kind: string, { base, preview, plan }: Previewed, request: OperationRequest): Promise<Operation> {
    const { store } = this.services;
    if (preview.content) await this.services.sessions.applied.write(base.name, preview.content);
    const operation = newOperation(base, preview.kind ?? kind, {
      wanted: preview.wanted ?? base.spec,
      intent: { ...preview.intent, skipsSnapshot: request.snapshot === false || undefined },
      changes: !isNew(base) && plan.changes.length > 0 ? plan.changes.map(withoutDigests) : undefined,
      ...askedFor(request),
    });
    const record = store.find(base.name)
      ? await store.update(base.name, operationStarted(base, operation))
      : await store.add({ ...base, operation });
    return this.runner.start(record, "started");
  }

  private async beginRemoval(kind: string, { base }: Previewed, request: OperationRequest): Promise<Operation | null> {
    const { store } = this.services;
    const running = this.runner.running(base.name);
    if (running?.kind === kind) return running;
    if (running) await this.runner.cancel(running);
    // A create that is cancelled before it touches a machine drops its own record.
    if (!store.find(base.name)) return null;
    const operation = newOperation(base, kind, askedFor(request));
    // `insist` works on a full disk too, where deleting a cluster may be the way to make room.
    return this.runner.start(await store.updateEvenIfFull(base.name, deletionStarted(operation)), "started");
  }
}
