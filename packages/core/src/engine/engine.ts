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
import { withoutDigests } from "../cluster/content.ts";
import type { ClusterRecord, Origin } from "../cluster/record.ts";
import { assertUnprotected, nameIn, newOperation } from "../operations/apply/spec.ts";
import { silent } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Store } from "../store/store.ts";
import type { Pace } from "./pace.ts";
import type { Kind, Preview, Previews, RequestFor } from "./previews.ts";
import type { Runner } from "./runner.ts";

type From<M extends Method> = RequestOf<M> & { readonly origin?: Origin };
type Wanted = From<"cluster.apply">;
type Terms = Pick<Wanted, "confirm" | "digest" | "timeoutMs" | "origin"> & { readonly snapshot?: unknown };

const FORGET_WITHIN_MS = 50_000;

function assertConfirmed({ id }: ClusterRecord, confirm: string | undefined, loss: string): void {
  if (confirm !== id) throw refusal("needs-confirmation", loss, `To go ahead, send "confirm": "${id}".`);
}

/** A request with no digest agrees to whatever the plan is now. */
function assertAgreed({ record, plan }: Preview, { confirm, digest }: Terms): void {
  if (digest !== undefined && digest !== plan.digest)
    throw refusal(
      "plan-changed",
      `The plan for ${record.name} is no longer the one that was agreed to${plan.loss ? `. Now: ${plan.loss}` : ""}`,
      "Ask for the plan again.",
    );
  if (plan.loss) assertConfirmed(record, confirm, plan.loss);
}

/** The requests that change a cluster. Each is stored before it is answered, so it survives the daemon. */
export class Commands {
  private readonly turns = new Turns();

  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
    private readonly runner: Runner,
    private readonly previews: Previews,
    private readonly pace: Pace,
  ) {}

  create(request: Wanted): Promise<Operation> {
    return this.inTurn(nameIn(request.spec), async (record) => {
      if (!record) return this.admit("create", await this.previews.apply(request, "start"), request);
      const unfinished =
        record.stage === "building" ? `Carry on with \`quorate apply ${record.name}\`, remove` : "Remove";
      const hint = `${unfinished} it with \`quorate delete ${record.name}\`, or choose another name.`;
      this.runner.assertIdle(record);
      throw refusal("name-in-use", `A cluster named ${record.name} exists already`, hint);
    });
  }

  apply(request: Wanted): Promise<Operation> {
    return this.inTurn(nameIn(request.spec), async (record) =>
      this.admit(record ? "apply" : "create", await this.previews.apply(request, "start"), request),
    );
  }

  run<K extends Kind>(kind: K, request: RequestFor<K> & { readonly origin?: Origin }): Promise<Operation> {
    return this.inTurn(request.name, async () =>
      this.admit(kind, await this.previews.of(kind, request, "start"), request),
    );
  }

  adopt({ origin, ...request }: From<"cluster.adopt">): Promise<Operation> {
    return this.inTurn(request.name, async () =>
      this.admit("adopt", await this.previews.adoption(request), { ...request, origin }),
    );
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
      const operation = newOperation(record, "delete", { timeoutMs, ...origin });
      // A delete may be the way to make room on a full disk.
      return this.runner.start(
        await this.store.insist(name, (latest) => ({ ...latest, stage: "deleting", operation })),
        "started",
      );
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

  /** Every operation but a delete begins here. */
  private async admit(kind: Operation["kind"], preview: Preview, request: Terms): Promise<Operation> {
    const { record, wanted, content, plan } = preview;
    const { snapshot, timeoutMs, origin } = request;
    assertAgreed(preview, request);
    if (content) await this.sessions.applied.write(record.name, content);
    const intent = { ...preview.intent, skipsSnapshot: snapshot === false || undefined };
    const changes = kind !== "create" && plan.changes.length > 0 ? plan.changes.map(withoutDigests) : undefined;
    const operation = newOperation(record, kind, { wanted, intent, changes, timeoutMs, ...origin });
    const begun = this.store.find(record.name)
      ? this.store.update(record.name, ({ seen }) => ({ ...record, seen, operation }))
      : this.store.add({ ...record, operation });
    return this.runner.start(await begun, "started");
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
