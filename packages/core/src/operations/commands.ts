import { type Operation, type ReplyOf, type RequestOf, refusal } from "@quorate/sdk";
import pLimit, { type LimitFunction } from "p-limit";
import { type ClusterRecord, type StoredOperation, withSpec } from "../cluster/record.ts";
import { Session, silent } from "../machine/session.ts";
import type { Store } from "../store/store.ts";
import { nameIn, newOperation, newRecord, scaledSpec, specForExisting, specForNew } from "./admission.ts";
import { propose } from "./converge.ts";
import type { Drivers } from "./drivers.ts";
import type { Runner } from "./runner.ts";

type Wanted = RequestOf<"cluster.apply">;

/** The requests that change a cluster. Each is stored before it is answered, so it survives the daemon. */
export class Commands {
  private readonly turns = new Map<string, LimitFunction>();

  constructor(
    private readonly store: Store,
    private readonly drivers: Drivers,
    private readonly runner: Runner,
  ) {}

  create(request: Wanted): Promise<Operation> {
    return this.inTurn(nameIn(request.spec), async (record) => {
      if (!record) return this.createNew(request);
      const unfinished =
        record.stage === "building" ? `Carry on with \`quorate apply ${record.name}\`, remove` : "Remove";
      const hint = `${unfinished} it with \`quorate delete ${record.name}\`, or choose another name.`;
      this.assertIdle(record);
      throw refusal("name-in-use", `A cluster named ${record.name} exists already`, hint);
    });
  }

  apply(request: Wanted): Promise<Operation> {
    return this.inTurn(nameIn(request.spec), (record) =>
      record ? this.change(record, "apply", request) : this.createNew(request),
    );
  }

  scale(request: RequestOf<"cluster.scale">): Promise<Operation> {
    return this.inTurn(request.name, async () => {
      const record = this.store.get(request.name);
      return this.change(record, "scale", {
        spec: await scaledSpec(record, request, this.drivers),
        timeoutMs: request.timeoutMs,
      });
    });
  }

  delete({ name, confirm, timeoutMs }: RequestOf<"cluster.delete">): Promise<Operation | null> {
    return this.inTurn(name, async (record) => {
      if (!record) return null;
      if (record.spec.protect && record.stage !== "proposed") {
        throw refusal(
          "protected",
          `${name} has \`protect: true\``,
          "Apply its file with `protect: false`, then delete it.",
        );
      }
      if (confirm !== record.id) {
        throw refusal(
          "needs-confirmation",
          `Deleting ${name} destroys its machines and all their data`,
          `To go ahead, send "confirm": "${record.id}".`,
        );
      }
      const running = this.runner.running(name);
      if (running?.kind === "delete") return running;
      if (running) await this.runner.cancel(running);
      // A create that was cancelled before it touched anything has removed itself.
      if (!this.store.find(name)) return null;
      return this.begin(name, newOperation(record, "delete", { timeoutMs }), "deleting");
    });
  }

  async plan({ spec, defaults }: Wanted, signal: AbortSignal): Promise<ReplyOf<"cluster.plan">> {
    const existing = this.store.find(nameIn(spec) ?? "");
    if (existing) this.assertIdle(existing);
    const wanted = existing
      ? await specForExisting(spec, existing, this.drivers)
      : await specForNew(spec, defaults, this.drivers);
    const record = existing ?? (await newRecord(wanted, []));
    const session = new Session(withSpec(record, wanted), await this.drivers.get(wanted.driver.name));
    const { plan } = await propose(session, record, silent(signal)).finally(() => session.close());
    return { cluster: record.name, steps: plan.steps.map((step) => ({ ...step })), partial: plan.partial };
  }

  private async createNew({ spec, defaults, timeoutMs }: Wanted): Promise<Operation> {
    const wanted = await specForNew(spec, defaults, this.drivers);
    const record = await newRecord(
      wanted,
      this.store.list().map(({ localPort }) => localPort),
      timeoutMs,
    );
    return this.runner.start(await this.store.add(record), "started");
  }

  private async change(
    record: ClusterRecord,
    kind: "apply" | "scale",
    { spec, timeoutMs }: Wanted,
  ): Promise<Operation> {
    this.assertIdle(record);
    const wanted = await specForExisting(spec, record, this.drivers);
    return this.begin(record.name, newOperation(record, kind, { wanted, timeoutMs }), record.stage);
  }

  private async begin(name: string, operation: StoredOperation, stage: ClusterRecord["stage"]): Promise<Operation> {
    return this.runner.start(await this.store.update(name, (record) => ({ ...record, stage, operation })), "started");
  }

  private assertIdle({ name }: ClusterRecord): void {
    const running = this.runner.running(name);
    if (!running) return;
    const hint = `Follow it with \`quorate wait ${name}\`, or stop it with \`quorate cancel ${name}\`.`;
    throw refusal("busy", `${name} is busy with a ${running.kind}, operation ${running.id}`, hint);
  }

  /** Requests about one name are decided one at a time. */
  private async inTurn<T>(
    name: string | undefined,
    decide: (record: ClusterRecord | undefined) => Promise<T>,
  ): Promise<T> {
    const key = name ?? "";
    const turn = this.turns.get(key) ?? pLimit(1);
    this.turns.set(key, turn);
    return turn(() => decide(this.store.find(key)));
  }
}
