import { problemOf, sleep } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import type { Services } from "../engine/services.ts";

const LOOK_EVERY_MS = 1000;
/** `refused` keeps refused logins under fail2ban's and pam_faillock's defaults. */
const RETRY_MS = { usual: 10_000, refused: 15 * 60_000 } as const;

/** Ends the grants that were revoked while the API was down. Unlike the monitor, it also works during an operation. */
export async function retryRevocations({ store, access }: Services, signal: AbortSignal): Promise<void> {
  const waiting = new Set<string>();
  async function attempt(record: ClusterRecord): Promise<void> {
    waiting.add(record.id);
    await access
      .finishRevocations(record)
      .catch((error: unknown) => sleep(problemOf(error).needs ? RETRY_MS.refused : RETRY_MS.usual, signal))
      .catch(() => undefined);
    waiting.delete(record.id);
  }
  while (!signal.aborted) {
    for (const record of store.list()) {
      const mayAnswer = !record.stopped || record.operation.state === "running";
      if (mayAnswer && access.hasPending(record) && !waiting.has(record.id)) void attempt(record);
    }
    await sleep(LOOK_EVERY_MS, signal).catch(() => undefined);
  }
}
