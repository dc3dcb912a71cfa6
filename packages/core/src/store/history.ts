import { type FileHandle, open } from "node:fs/promises";
import {
  type HistoryEntry,
  historyEntrySchema,
  ifAbsent,
  type Operation,
  parseJson,
  type ReplyOf,
  type RequestOf,
  type SpecChange,
} from "@quorate/sdk/internal";
import type { Logger } from "pino";
import { RetriedWrite } from "./retried-write.ts";

/** An entry's first line says what was asked for, and its last how that went. */
const merged = ({ time, action, details }: HistoryEntry, last: HistoryEntry): HistoryEntry => ({
  ...last,
  time,
  action,
  details,
});

/** A node that is added or removed is named. No other value is, since it may be a secret. */
function keyOf({ path, from, to }: SpecChange): string {
  const { name } = (to ?? from ?? {}) as { name?: string };
  return name && /^(server|agent)s$/.test(path) ? `${path}[${name}]` : path;
}

/** A crash or a full disk may have left half a line, which must not swallow the next. */
async function endsMidLine(file: FileHandle): Promise<boolean> {
  const { size } = await file.stat();
  return size > 0 && String((await file.read(Buffer.alloc(1), 0, 1, size - 1)).buffer) !== "\n";
}

/** Who did what, as JSON lines that are only ever appended. A line is written before the work, and another after it. */
export class History {
  /** Lines wait here while the disk is full. */
  private readonly unwritten: string[] = [];
  private readonly write = new RetriedWrite(
    () => this.append(),
    (err) => this.log.warn({ err }, "cannot write the history, which waits in memory"),
  );

  constructor(
    private readonly path: string,
    private readonly log: Logger,
  ) {}

  /** Never rejects, since a full disk must not keep anyone from deleting a cluster to make room. */
  add(line: HistoryEntry): Promise<void> {
    this.unwritten.push(JSON.stringify(line));
    return this.write.run();
  }

  addOperation({ id, startedAt, user, kind, cluster, state, changes, error }: Operation): Promise<void> {
    const request = { id, time: startedAt, user: user ?? null, action: `cluster.${kind}`, cluster };
    return this.add({
      ...request,
      outcome: state,
      keys: changes && [...new Set(changes.map(keyOf))],
      error: error?.code,
    });
  }

  async list({ name, user, since, limit = 1000 }: RequestOf<"history.list">): Promise<ReplyOf<"history.list">> {
    const isWanted = (entry: HistoryEntry): boolean =>
      (name === undefined || entry.cluster === name) &&
      (user === undefined || entry.user === user) &&
      (since === undefined || Date.parse(entry.time) >= Date.parse(since));
    const entries = new Map<string, HistoryEntry>();
    let damaged = 0;
    for await (const text of this.lines()) {
      const line = historyEntrySchema.safeParse(parseJson(text)).data;
      if (!line && text !== "") damaged++;
      if (line && isWanted(line)) entries.set(line.id, merged(entries.get(line.id) ?? line, line));
    }
    return { entries: [...entries.values()].slice(-limit), earlier: Math.max(0, entries.size - limit), damaged };
  }

  private async *lines(): AsyncGenerator<string> {
    const waiting = [...this.unwritten];
    const file = await open(this.path).catch(ifAbsent);
    if (file) yield* file.readLines();
    yield* waiting;
  }

  private async append(): Promise<void> {
    const lines = [...this.unwritten];
    if (lines.length === 0) return;
    const file = await open(this.path, "a+", 0o600);
    await endsMidLine(file)
      .then((torn) => file.appendFile(`${torn ? "\n" : ""}${lines.join("\n")}\n`))
      .then(() => file.datasync())
      .finally(() => file.close());
    this.unwritten.splice(0, lines.length);
  }
}
