// A drill's writes: small ConfigMaps, made as by a client that gives up on a request and tries again.
import { randomUUID } from "node:crypto";
import { messageOf, sleep, within } from "@quorate/sdk/internal";
import { CONFIG_MAPS, type KubeClient } from "../../clients/kube/client.ts";

const LABEL = "quorate.drill";
const LABELLED = `${CONFIG_MAPS}?labelSelector=${LABEL}`;

const GIVE_UP_AFTER_MS = 2000;
const PAUSE_MS = 200;
const REMOVE_WITHIN_MS = 60_000;

/** Gives the name of the object that it made. */
type Write = (signal: AbortSignal) => Promise<string>;

/** Writes from the moment it is made until `stop`. */
export class WriteStream {
  /** The names of the objects that the API has acknowledged. */
  readonly acknowledged: string[] = [];
  lastError = "no answer yet";
  private last = performance.now();
  private longest = 0;
  private readonly stopping = new AbortController();
  private readonly ended: Promise<void>;

  constructor(write: Write, patience: number) {
    this.ended = this.run(write, patience);
  }

  /** Since the last acknowledgement. */
  get gapMs(): number {
    return performance.now() - this.last;
  }

  get longestGapMs(): number {
    return Math.round(Math.max(this.longest, this.gapMs));
  }

  /** Lets the write that is under way end, so that none lands after the objects are removed. */
  stop(): Promise<void> {
    this.stopping.abort();
    return this.ended;
  }

  private async run(write: Write, patience: number): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        const name = await within(GIVE_UP_AFTER_MS * patience, undefined, write);
        this.longest = this.longestGapMs;
        this.last = performance.now();
        this.acknowledged.push(name);
      } catch (error) {
        this.lastError = messageOf(error);
      }
      await sleep(PAUSE_MS * patience, signal).catch(() => undefined);
    }
  }
}

export async function writeObject(kube: KubeClient, signal: AbortSignal): Promise<string> {
  const name = `quorate-drill-${randomUUID()}`;
  const body = JSON.stringify({ metadata: { name, labels: { [LABEL]: "write" } } });
  await kube.send({ method: "POST", path: CONFIG_MAPS, body }, signal);
  return name;
}

/** Those of the names that the cluster does not have. A list without a resource version is as of etcd's quorum. */
export async function missingOf(kube: KubeClient, names: readonly string[], signal: AbortSignal): Promise<string[]> {
  const { items } = await kube.get<{ items: { metadata: { name: string } }[] }>(LABELLED, signal);
  const present = new Set(items.map(({ metadata }) => metadata.name));
  return names.filter((name) => !present.has(name));
}

/** Also those that an earlier drill had to leave. */
export async function removeWrites(kube: KubeClient, signal: AbortSignal): Promise<void> {
  await kube.send({ method: "DELETE", path: LABELLED, withinMs: REMOVE_WITHIN_MS }, signal);
}
