import { randomUUID } from "node:crypto";
import { problemOf, sleep } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import { DAEMON_USER } from "../engine/sender.ts";
import type { Services } from "../engine/services.ts";
import type { Policy } from "./policy.ts";

const LOOK_EVERY_MS = 1000;
/** `refused` keeps refused logins under fail2ban's and pam_faillock's defaults. */
const RETRY_MS = { usual: 10_000, refused: 15 * 60_000 } as const;

async function finish({ access, history }: Services, record: ClusterRecord): Promise<void> {
  const users = access.pending(record);
  await access.finishRevocations(record);
  const entry = { time: new Date().toISOString(), user: DAEMON_USER, action: "access.revoke", cluster: record.name };
  for (const user of users) await history.add({ id: randomUUID(), ...entry, details: { user }, outcome: "succeeded" });
}

/** Ends the grants that were revoked while the API was down. Unlike the monitor, it also works during an operation. */
export async function retryRevocations(services: Services, signal: AbortSignal): Promise<void> {
  const waiting = new Set<string>();
  async function attempt(record: ClusterRecord): Promise<void> {
    waiting.add(record.id);
    await finish(services, record)
      .catch((error: unknown) => sleep(problemOf(error).needs ? RETRY_MS.refused : RETRY_MS.usual, signal))
      .catch(() => undefined);
    waiting.delete(record.id);
  }
  while (!signal.aborted) {
    for (const record of services.store.list()) {
      const mayAnswer = !record.stopped || record.operation.state === "running";
      if (mayAnswer && services.access.pending(record).length > 0 && !waiting.has(record.id)) void attempt(record);
    }
    await sleep(LOOK_EVERY_MS, signal).catch(() => undefined);
  }
}

export const revocationTrouble = ({ access }: Services): Policy => ({
  start: () => undefined,
  async trouble(record) {
    const users = access.pending(record).join(", ");
    const advice = "The daemon ends that access when it reaches the API.";
    return users ? { problem: `the revoked access of ${users} is not ended yet`, advice } : undefined;
  },
});
