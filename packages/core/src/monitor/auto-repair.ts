import { randomUUID } from "node:crypto";
import { formatDuration, messageOf, type Operation, type RepairPolicy, repairPolicyOf } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import type { Admission } from "../engine/admission.ts";
import type { Report } from "../engine/events.ts";
import type { Runner } from "../engine/runner.ts";
import { DAEMON_USER } from "../engine/sender.ts";
import type { RecentOperations } from "../store/recent-operations.ts";
import type { Policy, PolicyRun } from "./policy.ts";
import { AUTO_REPAIR, damageAfter, decide, NO_DAMAGE } from "./repair-decision.ts";
import type { Probe } from "./status-changes.ts";

const subjectOf = (only: readonly string[]): string => only.join(", ") || "etcd's full database";

/** Carries out `autoRepair` for one cluster, for as long as it is idle. */
class AutoRepair implements PolicyRun {
  private damage = NO_DAMAGE;
  private held: string | undefined;
  /** Refused repairs leave no operation behind, but count towards the rate limit too. */
  private readonly refused: Operation[] = [];

  constructor(
    private readonly record: ClusterRecord,
    private readonly policy: RepairPolicy,
    private readonly admission: Admission,
    private readonly recent: RecentOperations,
    private readonly report: Report,
  ) {}

  async onProbe({ observed }: Probe): Promise<void> {
    const { record, policy, report, damage: before } = this;
    const now = Date.now();
    this.damage = damageAfter(before, record, observed, now);
    for (const name of this.damage.down.keys()) {
      const message = `${name} is due for repair if it stays down for ${formatDuration(policy.afterMs)}`;
      if (!before.down.has(name)) report({ type: "repair.pending", message });
    }
    const decision = decide(policy, record, this.damage, [...this.recent.operations, ...this.refused], now);
    const held =
      decision.act === "hold"
        ? `the repair of ${subjectOf(decision.only)} waits until ${new Date(decision.until).toISOString()}, since autoRepair allows ${policy.atMost} in ${formatDuration(policy.perMs)}`
        : undefined;
    if (held && held !== this.held) report({ type: "repair.held", message: held });
    this.held = held;
    if (decision.act === "repair") await this.repair([...decision.only]);
  }

  /** Restarts every node's grace period. */
  startOver(): void {
    this.damage = NO_DAMAGE;
  }

  private async repair(only: string[]): Promise<void> {
    const { name, id, operation } = this.record;
    const [requestId, startedAt] = [`${AUTO_REPAIR}${randomUUID()}`, new Date().toISOString()];
    try {
      const sender = { id: randomUUID(), user: DAEMON_USER, origin: { requestId, requestDigest: "" } };
      const started = await this.admission.start("repair", { name, confirm: id, only, sender });
      this.report({ type: "repair.started", message: `repairing ${subjectOf(only)}, in operation ${started?.id}` });
    } catch (error) {
      this.startOver();
      this.refused.push({ ...operation, requestId, startedAt });
      this.refused.splice(0, this.refused.length - this.policy.atMost);
      this.report({ type: "repair.failed", message: `cannot repair ${subjectOf(only)}: ${messageOf(error)}` });
    }
  }
}

export const autoRepair = (admission: Admission, { recent }: Runner): Policy => ({
  start(record, report) {
    const policy = repairPolicyOf(record.spec);
    return policy && new AutoRepair(record, policy, admission, recent, report);
  },
});
