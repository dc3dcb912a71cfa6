// One command, from its plan to its end, and the daemon's own automatic repair.
import { autoRepair } from "../../packages/core/src/monitor/auto-repair.ts";
import { observe } from "../../packages/core/src/observe/observe.ts";
import { problemOf, repairPolicyOf } from "../../packages/sdk/src/internal.ts";
import { checkTimers } from "./checks.ts";

/** A request that is still on its way when an operation ends keeps its own short deadline. */
const LONGEST_REQUEST_MS = 10_000;
const APPLYING = ["apply", "scale"];

export class Client {
  /** An operation has begun, and has not ended. */
  following = false;
  onBegin;

  constructor(site, daemon, file) {
    Object.assign(this, { site, daemon, file });
  }

  /** Asks for the plan, lets `meanwhile` happen, and agrees to the plan. */
  planned(command, request, meanwhile) {
    const { site, daemon } = this;
    return this.#judged(command, async () => {
      const plan = await daemon.request(command === "apply" ? "cluster.plan" : `${command}.plan`, request);
      const shown = [...plan.changes.map(({ path }) => path), ...plan.losses];
      site.log("user", `is shown: ${shown.join("; ") || "no change and no loss"}`);
      await meanwhile?.();
      // A cluster has no id until it is created, so a create cannot be bound to its plan.
      if (site.record) site.consent.toPlan(command, plan, APPLYING.includes(command));
      else site.consent.withoutPlan(command, false, true, this.file.texts);
      const confirm = plan.loss ? plan.clusterId : undefined;
      return this.#operate(command, { ...request, confirm, digest: site.record && plan.digest });
    });
  }

  unplanned(command, request, confirmed) {
    const { site, file } = this;
    site.log("user", `asks for no plan, and confirms ${confirmed ? "whatever it takes" : "nothing"}`);
    site.consent.withoutPlan(command, confirmed, APPLYING.includes(command), file.texts);
    const confirm = confirmed ? site.record?.id : undefined;
    return this.#judged(command, () => this.#operate(command, { ...request, confirm }));
  }

  /** The policy sees the cluster twice, a grace period apart. It may replace only nodes that the model has seen down. */
  async autoRepair() {
    const { site, daemon } = this;
    const { record } = site;
    const policy = repairPolicyOf(record.spec);
    const down = new Set();
    const noteDown = () => {
      for (const { name } of record.nodes) if (!site.isUp(name)) down.add(name);
    };
    const start = async (_kind, { sender, ...request }) => {
      const loses = (name) => request.only.includes(name) && down.has(name);
      site.log("daemon", `repairs ${request.only.join(", ")} unasked`);
      site.consent.give({ command: "an automatic repair", loses });
      await this.#judged("repair", () => this.#operate("repair", request, sender.origin));
      return {};
    };
    const repair = autoRepair({ start }, { recent: { operations: [] } }).start(record, () => undefined);
    for (const pause of [0, policy.afterMs]) {
      await site.clock.sleep(pause);
      noteDown();
      const observed = await daemon.use(async ({ services: { sessions } }) => {
        const call = { signal: new AbortController().signal, progress: () => undefined };
        return observe(await sessions.open(record), "health", call).catch(() => undefined);
      });
      noteDown();
      await repair.onProbe({ observed });
    }
  }

  cancel() {
    // A cancellation is not stored, so one that a crash cuts short is not sent again.
    let sent = false;
    void this.daemon.use(({ runner }) => {
      const operation = !sent && runner.running("demo");
      sent = true;
      return operation && runner.cancel(operation);
    });
  }

  async #operate(command, request, origin) {
    const { site, daemon, file } = this;
    const { texts } = file;
    const { operation } = await daemon.request(`cluster.${command}`, request, origin);
    this.following = true;
    this.onBegin?.();
    const ended = await daemon.follow(operation);
    this.following = false;
    site.outcomes.add(`${origin ? "automatic " : ""}${ended.kind} ${ended.state}`);
    if (APPLYING.includes(command) && ended.state === "succeeded") site.consent.settleOn(texts);
    else if (ended.changes || (ended.kind === "create" && site.record)) site.consent.carryOver();
    return ended;
  }

  async #judged(command, work) {
    const { site } = this;
    site.wire.hostKeys.clear();
    const outcome = await work().catch((thrown) => {
      const error = problemOf(thrown);
      site.log("daemon", `refuses: ${error.message} [${error.code}]`);
      return { state: "refused", error };
    });
    const { code, message } = outcome.error ?? {};
    checkTimers(site, LONGEST_REQUEST_MS);
    if (code === "unexpected" || code === "state-unreadable") site.violate("no surprises", message);
    if (code === "unreadable-file" && !APPLYING.includes(command))
      site.violate("only what was applied", `${command} needs the user's disk: ${message}`);
    return outcome;
  }
}
