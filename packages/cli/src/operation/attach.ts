import {
  abortable,
  type Client,
  failure,
  followEvents,
  type Operation,
  problemOf,
  sleep,
  within,
} from "@quorate/sdk/internal";
import { nounOf, type Progress, plainProgress } from "../render/lines.ts";
import { canRedraw } from "../render/terminal.ts";

const ASK_EVERY_MS = 3000;
const GONE_AFTER_MS = 60_000;
const LAST_EVENTS_WITHIN_MS = 3000;

/** Keeps waiting through a restart of the bus or the daemon. It never starts one, which may be stopped on purpose. */
async function awaitEnd(client: Client, { id, cluster, kind }: Operation, signal: AbortSignal): Promise<Operation> {
  for (let heard = Date.now(); !client.connection.isClosed() && Date.now() - heard < GONE_AFTER_MS; ) {
    try {
      const { operation } = await abortable(
        client.request("operation.wait", { id, timeoutMs: ASK_EVERY_MS }, 2 * ASK_EVERY_MS),
        signal,
      );
      if (operation.state !== "running" || operation.paused) return operation;
      heard = Date.now();
    } catch (error) {
      if (signal.aborted || !problemOf(error).retryable) throw error;
    }
    await sleep(20, signal);
  }
  throw failure(
    "daemon-unreachable",
    `The daemon has stopped in the middle of the ${nounOf(kind)}`,
    `\`quorate wait ${cluster}\` restarts the daemon, which resumes it.`,
  );
}

async function showEvents(
  client: Client,
  { cluster, id }: Operation,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  for await (const event of followEvents(client, { name: cluster, operation: id }, signal)) {
    progress.show(event);
    if (event.type === "operation.ended") return;
  }
}

/** Shows the operation until it ends or pauses. Aborting leaves it running. */
export async function attach(client: Client, operation: Operation, signal: AbortSignal): Promise<Operation> {
  if (operation.state !== "running") return operation;
  const progress = canRedraw()
    ? (await import("../render/live.ts")).liveProgress()
    : plainProgress(operation.startedAt);
  const watching = new AbortController();
  // Errors are ignored: events only feed the display, and the outcome comes from `awaitEnd`.
  const shown = showEvents(client, operation, progress, watching.signal).catch(() => undefined);
  try {
    const ended = await awaitEnd(client, operation, signal);
    if (!ended.paused)
      await within(LAST_EVENTS_WITHIN_MS, undefined, (waiting) => abortable(shown, waiting)).catch(() => undefined);
    return ended;
  } finally {
    watching.abort();
    await progress.end();
  }
}
