import { problemOf, within } from "@quorate/sdk/internal";
import { assertConfirmed, assertUnprotected } from "../../cluster/guards.ts";
import type { ClusterRecord, NodeRecord } from "../../cluster/record.ts";
import type { Runner } from "../../engine/runner.ts";
import { silentCall } from "../../session/session.ts";
import type { Sessions } from "../../session/sessions.ts";

const RELEASE_WITHIN_MS = 50_000;

/** Drops the record and releases the hosts' claims, leaving the cluster running. Returns the hosts still claimed. */
export async function forget(
  record: ClusterRecord,
  confirm: string | undefined,
  runner: Runner,
  sessions: Sessions,
): Promise<string[]> {
  assertUnprotected(record);
  const loss = `Forgetting ${record.name} drops its record and Quorate's copy of its keys, and only \`quorate adopt\` can bring those back`;
  assertConfirmed(record, confirm, loss);
  runner.assertIdle(record);
  const { fleet } = await sessions.open(record);
  const unmark = ({ name }: NodeRecord): Promise<string[]> =>
    within(RELEASE_WITHIN_MS, undefined, (signal) => fleet.release([name], silentCall(signal))).then(
      () => [],
      (error: unknown) => (problemOf(error).needs ? Promise.reject(error) : [name]),
    );
  const stillClaimed = record.borrowed ? (await Promise.all(record.nodes.map(unmark))).flat() : [];
  await runner.drop(record.name);
  return stillClaimed;
}
