import {
  type Method,
  type Operation,
  problemOf,
  type ReplyOf,
  type RequestOf,
  refusal,
  Turns,
  within,
} from "@quorate/sdk/internal";
import { leaversIn, withSpec } from "../cluster/membership.ts";
import type { ClusterRecord, Origin, StoredOperation } from "../cluster/record.ts";
import { rollTo } from "../cluster/roll.ts";
import { silent } from "../machine/session.ts";
import { outageOf, outageOfRoll, type Power } from "../plan/outage.ts";
import type { Store } from "../store/store.ts";
import {
  assertNotRebuilding,
  assertWhole,
  nameIn,
  newOperation,
  newRecord,
  scaledSpec,
  specForExisting,
  specForNew,
} from "./admission.ts";
import type { Drivers, Sessions } from "./drivers.ts";
import type { Pace } from "./pace.ts";
import type { Mending, MendingRequest, Previews } from "./previews.ts";
import type { Runner } from "./runner.ts";

type From<M extends Method> = RequestOf<M> & { readonly origin?: Origin };
type Wanted = From<"cluster.apply">;

const FORGET_WITHIN_MS = 50_000;

function assertConfirmed({ id }: ClusterRecord, confirm: string | undefined, loss: string): void {
  if (confirm !== id) throw refusal("needs-confirmation", loss, `To go ahead, send "confirm": "${id}".`);
}

function assertUnprotected({ name, spec, stage }: ClusterRecord): void {
  if (spec.protect && stage !== "proposed")
    throw refusal("protected", `${name} has \`protect: true\``, "Apply its file with `protect: false` first.");
}

/** The requests that change a cluster. Each is stored before it is answered, so it survives the daemon. */
export class Commands {
  private readonly turns = new Turns();

  constructor(
    private readonly store: Store,
    private readonly drivers: Drivers,
    private readonly sessions: Sessions,
    private readonly runner: Runner,
    private readonly previews: Previews,
    private readonly pace: Pace,
  ) {}

  create(request: Wanted): Promise<Operation> {
    return this.inTurn(nameIn(request.spec), async (record) => {
      if (!record) return this.createNew(request);
      const unfinished =
        record.stage === "building" ? `Carry on with \`quorate apply ${record.name}\`, remove` : "Remove";
      const hint = `${unfinished} it with \`quorate delete ${record.name}\`, or choose another name.`;
      this.runner.assertIdle(record);
      throw refusal("name-in-use", `A cluster named ${record.name} exists already`, hint);
    });
  }

  apply(request: Wanted): Promise<Operation> {
    return this.inTurn(nameIn(request.spec), (record) =>
      record ? this.change(record, "apply", request) : this.createNew(request),
    );
  }

  scale(request: From<"cluster.scale">): Promise<Operation> {
    return this.inTurn(request.name, async () => {
      const record = this.store.get(request.name);
      return this.change(record, "scale", { ...request, spec: await scaledSpec(record, request, this.drivers) });
    });
  }

  /** An operation that keeps the spec. */
  operate(kind: Power, { name, confirm, timeoutMs, origin }: From<"cluster.stop">): Promise<Operation> {
    return this.inTurn(name, async () => {
      const record = this.store.get(name);
      this.runner.assertIdle(record);
      assertWhole(record);
      assertNotRebuilding(record);
      const outage = outageOf(kind, record);
      if (outage) assertConfirmed(record, confirm, outage);
      return this.begin(name, newOperation(record, kind, { wanted: record.spec, timeoutMs, ...origin }), record.stage);
    });
  }

  mend(kind: Mending, request: MendingRequest & { readonly origin?: Origin }): Promise<Operation> {
    return this.inTurn(request.name, async (existing) => {
      const { record, wanted, plan, intent } = await this.previews.mending(kind, request);
      if (plan.loss) assertConfirmed(record, request.confirm, plan.loss);
      const operation = newOperation(record, kind, { wanted, intent, timeoutMs: request.timeoutMs, ...request.origin });
      return existing
        ? this.begin(record.name, operation, record.stage)
        : this.runner.start(await this.store.add({ ...record, operation }), "started");
    });
  }

  adopt({ origin, ...request }: From<"cluster.adopt">): Promise<Operation> {
    return this.inTurn(request.name, async () => {
      const { record } = await this.previews.adoption(request);
      const operation = newOperation(record, "adopt", { wanted: record.spec, timeoutMs: request.timeoutMs, ...origin });
      return this.runner.start(await this.store.add({ ...record, operation }), "started");
    });
  }

  delete({ name, wipe, confirm, timeoutMs, origin }: From<"cluster.delete">): Promise<Operation | null> {
    return this.inTurn(name, async (record) => {
      if (!record) return null;
      assertUnprotected(record);
      if (record.handBuilt && !wipe && record.stage !== "deleting")
        throw refusal(
          "needs-wipe",
          `${name} was adopted, and Quorate does not destroy what it did not make unless it is told to`,
          `Add --wipe to reset its hosts, or run \`quorate forget ${name}\` to leave it running.`,
        );
      assertConfirmed(record, confirm, `Deleting ${name} destroys all its data`);
      const running = this.runner.running(name);
      if (running?.kind === "delete") return running;
      if (running) await this.runner.cancel(running);
      // A create that was cancelled before it touched anything has removed itself.
      if (!this.store.find(name)) return null;
      return this.begin(name, newOperation(record, "delete", { timeoutMs, ...origin }), "deleting");
    });
  }

  /** Drops the record, and the markers on the hosts that answer. The cluster runs on. */
  forget({ name, confirm }: RequestOf<"cluster.forget">): Promise<ReplyOf<"cluster.forget">> {
    return this.inTurn(name, async (record) => {
      if (!record) return { forgotten: false, stillClaimed: [] };
      assertUnprotected(record);
      assertConfirmed(
        record,
        confirm,
        `Forgetting ${name} drops its record and Quorate's copy of its keys, and only \`quorate adopt\` can bring those back`,
      );
      this.runner.assertIdle(record);
      const { fleet } = await this.sessions.open(record);
      const unmark = (node: string): Promise<string[]> =>
        within(FORGET_WITHIN_MS, undefined, (signal) => fleet.release([node], silent(signal))).then(
          () => [],
          (error: unknown) => (problemOf(error).needs ? Promise.reject(error) : [node]),
        );
      const stillClaimed = record.borrowed
        ? (await Promise.all(record.nodes.map((node) => unmark(node.name)))).flat()
        : [];
      await this.runner.drop(name);
      return { forgotten: true, stillClaimed };
    });
  }

  private async createNew({ spec, defaults, timeoutMs, origin }: Wanted): Promise<Operation> {
    const wanted = await specForNew(spec, defaults, this.drivers);
    const record = await newRecord(wanted, this.drivers, this.store.localPorts(), { timeoutMs, ...origin });
    return this.runner.start(await this.store.add(record), "started");
  }

  private async change(
    record: ClusterRecord,
    kind: "apply" | "scale",
    { spec, confirm, timeoutMs, origin }: Wanted,
  ): Promise<Operation> {
    this.runner.assertIdle(record);
    assertNotRebuilding(record);
    const wanted = await specForExisting(spec, record, this.drivers);
    const removed = leaversIn(withSpec(record, wanted)).filter((name) => !leaversIn(record).includes(name));
    const losses = [
      removed.length > 0 && `This removes ${removed.join(", ")} from ${record.name}, with all the data there`,
      rollTo(record, wanted) && outageOfRoll(record),
    ].filter(Boolean);
    if (losses.length > 0) assertConfirmed(record, confirm, losses.join(". "));
    return this.begin(record.name, newOperation(record, kind, { wanted, timeoutMs, ...origin }), record.stage);
  }

  private async begin(name: string, operation: StoredOperation, stage: ClusterRecord["stage"]): Promise<Operation> {
    return this.runner.start(await this.store.update(name, (record) => ({ ...record, stage, operation })), "started");
  }

  /** Requests about one name are decided one at a time. */
  private async inTurn<T>(
    name: string | undefined,
    decide: (record: ClusterRecord | undefined) => Promise<T>,
  ): Promise<T> {
    const key = name ?? "";
    return this.turns.take(key, undefined, () => this.pace.run(key, () => decide(this.store.find(key))));
  }
}
