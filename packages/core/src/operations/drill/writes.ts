// A drill's writes: small ConfigMaps, created the way a client would, with a timeout and retries.
import { randomUUID } from "node:crypto";
import { messageOf, sleep, within } from "@quorate/sdk/internal";
import { CONFIG_MAPS, type KubeClient } from "../../clients/kube/client.ts";

const LABEL = "quorate.drill";
const LABELLED = `${CONFIG_MAPS}?labelSelector=${LABEL}`;

const GIVE_UP_AFTER_MS = 2000;
const PAUSE_MS = 200;
const REMOVE_WITHIN_MS = 60_000;

/** Returns the name of the object that it created. */
type Write = (signal: AbortSignal) => Promise<string>;

/** Writes from its construction until `stop`. */
export class WriteStream {
  /** The names of the objects that the API has acknowledged. */
  readonly acknowledged: string[] = [];
  lastError = "no answer yet";
  private last = performance.now();
  private longest = 0;
  private readonly stopping = new AbortController();
  private readonly ended: Promise<void>;

  constructor(write: Write, timeoutScale: number) {
    this.ended = this.run(write, timeoutScale);
  }

  /** The time since the last acknowledged write. */
  get gapMs(): number {
    return performance.now() - this.last;
  }

  get longestGapMs(): number {
    return Math.round(Math.max(this.longest, this.gapMs));
  }

  /** Waits for the write in progress, so that none lands after the objects are removed. */
  stop(): Promise<void> {
    this.stopping.abort();
    return this.ended;
  }

  private async run(write: Write, timeoutScale: number): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        const name = await within(GIVE_UP_AFTER_MS * timeoutScale, undefined, write);
        this.longest = this.longestGapMs;
        this.last = performance.now();
        this.acknowledged.push(name);
      } catch (error) {
        this.lastError = messageOf(error);
      }
      await sleep(PAUSE_MS * timeoutScale, signal).catch(() => undefined);
    }
  }
}

export async function writeObject(kube: KubeClient, signal: AbortSignal): Promise<string> {
  const name = `quorate-drill-${randomUUID()}`;
  const body = JSON.stringify({ metadata: { name, labels: { [LABEL]: "write" } } });
  await kube.send({ method: "POST", path: CONFIG_MAPS, body }, signal);
  return name;
}

/** The names that the cluster lacks. A list without a resource version is a quorum read, so it is never stale. */
export async function missingOf(kube: KubeClient, names: readonly string[], signal: AbortSignal): Promise<string[]> {
  const { items } = await kube.get<{ items: { metadata: { name: string } }[] }>(LABELLED, signal);
  const present = new Set(items.map(({ metadata }) => metadata.name));
  return names.filter((name) => !present.has(name));
}

/** Also removes those that an earlier drill left. */
export async function removeWrites(kube: KubeClient, signal: AbortSignal): Promise<void> {
  await kube.send({ method: "DELETE", path: LABELLED, withinMs: REMOVE_WITHIN_MS }, signal);
}
