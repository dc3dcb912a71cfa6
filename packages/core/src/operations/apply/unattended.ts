import {
  type Call,
  type FullSpec,
  problemOf,
  refusal,
  renewalMarginOf,
  renewsByDefault,
  repairPolicyOf,
  snapshotIntervalOf,
  within,
} from "@quorate/sdk/internal";
import type { Session } from "../../session/session.ts";

const LIST_WITHIN_MS = 60_000;

/** Lists the machines again without secrets, as a restarted daemon would, and returns why that fails, if it does. */
export async function whyLockedOut(session: Session, call: Call): Promise<string | undefined> {
  const answering = new Set(
    [...session.machines.values(), ...session.unclaimed.values()].flatMap(({ name, state }) =>
      state === "unreachable" ? [] : [name],
    ),
  );
  const nodes = session.record.nodes.filter(
    ({ name, leaving }) => !leaving && (answering.has(name) || !session.machines.has(name)),
  );
  const { fleet } = session.withoutSecrets({ ...session.record, nodes });
  try {
    const machines = await within(LIST_WITHIN_MS * session.timeoutScale, call.signal, (signal) =>
      fleet.list({ ...call, signal }),
    );
    const lost = machines.filter(({ name, state }) => state === "unreachable" && answering.has(name));
    return [...new Set(lost.map(({ name, why }) => why ?? `${name} is unreachable`))].join("; ") || undefined;
  } catch (error) {
    const { needs, message } = problemOf(error);
    if (!needs) throw error;
    return message;
  }
}

export const unattendedFix = ({ driver }: FullSpec): string =>
  driver.name === "ssh"
    ? "Use a key with no passphrase, or an agent that `IdentityAgent` names in ssh's config, and root or sudo with no password."
    : "Give the driver its credentials in a way that outlasts the daemon.";

/**
 * Refuses policies that would stop working when a restart empties the daemon's secret cache, unless they are defaults.
 * The session must have listed its machines. Those that it cannot reach even with its secrets are not judged.
 */
export async function assertUnattended(session: Session, call: Call): Promise<void> {
  const { spec } = session.record;
  const keys = [
    repairPolicyOf(spec) && "`autoRepair`",
    spec.snapshots?.every && snapshotIntervalOf(spec) && "`snapshots.every`",
    !renewsByDefault(spec) && renewalMarginOf(spec) && "`certificates.renewBefore`",
  ].filter(Boolean);
  const why = keys.length > 0 && (await whyLockedOut(session, call));
  if (!why) return;
  throw refusal(
    "needs-unattended-credentials",
    `${keys.join(" and ")} would stop working when the daemon restarts, since it stores no password, passphrase or agent socket. Without them: ${why}`,
    `${unattendedFix(spec)} Or set \`autoRepair: false\`, and the others to \`never\`.`,
  );
}
