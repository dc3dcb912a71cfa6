import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import {
  cannotWrite,
  isDraft,
  type ProblemError,
  problemOf,
  readDocument,
  refusal,
  syncToDisk,
  Turns,
  writeDurably,
  z,
} from "@quorate/sdk/internal";
import { type ClusterRecord, RECORD_VERSION } from "../cluster/record.ts";
import type { Transition } from "../cluster/transitions/transition.ts";
import { migratedRecord, recordSchema, validatedOnly } from "./record-schema.ts";

const RECORD_FILE = /^([a-z0-9-]+)\.json$/;
const WRITE_AGAIN_AFTER_MS = 2000;

/** Returns the error of an unreadable record, whose name stays taken and whose file is left untouched. */
function read(path: string, name: string): Promise<ClusterRecord | ProblemError | undefined> {
  const hint = `Put a backup in its place, and run \`quorate daemon stop\`. With no backup, move the file away, run \`quorate daemon stop\`, and then \`quorate adopt\`. If the cluster is down too, see \`quorate snapshot list ${name}\` and \`quorate snapshot restore\`.`;
  const schema = validatedOnly<ClusterRecord>(recordSchema.extend({ name: z.literal(name) })).transform(migratedRecord);
  return readDocument(path, schema, { version: RECORD_VERSION, hint }).catch((error: ProblemError) => error);
}

/** The records, one file each. A change is visible only once it is on disk, except with `updateEvenIfFull`. */
export class Store {
  private readonly turns = new Turns();

  private constructor(
    private readonly folder: string,
    private readonly records: Map<string, ClusterRecord | ProblemError>,
  ) {}

  static async open(folder: string): Promise<Store> {
    await mkdir(folder, { recursive: true, mode: 0o700 }).catch(cannotWrite(folder));
    const records = new Map<string, ClusterRecord | ProblemError>();
    for (const file of await readdir(folder)) {
      const name = file.match(RECORD_FILE)?.[1];
      const record = name && (await read(join(folder, file), name));
      if (name && record) records.set(name, record);
      // The temporary file of an interrupted write holds private keys, and `delete` would not remove it.
      else if (isDraft(file)) await rm(join(folder, file));
    }
    return new Store(folder, records);
  }

  list(): ClusterRecord[] {
    const readable = [...this.records.values()].filter((record): record is ClusterRecord => !(record instanceof Error));
    return readable.sort((a, b) => a.name.localeCompare(b.name));
  }

  /** The clusters' API ports. A stopped cluster does not listen on its port, which must still not be reused. */
  localPorts(): number[] {
    return this.list().map(({ localPort }) => localPort);
  }

  unreadable(): ProblemError[] {
    return [...this.records.values()].filter((record) => record instanceof Error);
  }

  find(name: string): ClusterRecord | undefined {
    const record = this.records.get(name);
    if (record instanceof Error) throw record;
    return record;
  }

  get(name: string): ClusterRecord {
    const record = this.find(name);
    if (record) return record;
    const names = this.list().map((other) => other.name);
    const hint =
      names.length > 0 ? `The clusters are: ${names.join(", ")}.` : `Create it with \`quorate create ${name}\`.`;
    throw refusal("not-found", `There is no cluster named ${name}`, hint);
  }

  add(record: ClusterRecord): Promise<ClusterRecord> {
    return this.turns.take(record.name, undefined, () => this.write(record));
  }

  /** The transition gets the newest record, so that writers do not undo each other. */
  update(name: string, change: Transition): Promise<ClusterRecord> {
    return this.turns.take(name, undefined, () => this.write(change(this.get(name))));
  }

  /** For changes that must not fail, such as an operation's end. On a full disk, the write is retried later. */
  updateEvenIfFull(name: string, change: Transition): Promise<ClusterRecord> {
    return this.turns.take(name, undefined, () => this.writeOrHold(change(this.get(name))));
  }

  remove(name: string): Promise<void> {
    return this.turns.take(name, undefined, async () => {
      await rm(this.pathOf(name), { force: true });
      await syncToDisk(this.folder);
      this.records.delete(name);
    });
  }

  private async write(record: ClusterRecord): Promise<ClusterRecord> {
    await writeDurably(this.pathOf(record.name), `${JSON.stringify(record, null, 2)}\n`);
    this.records.set(record.name, record);
    return record;
  }

  private writeOrHold(record: ClusterRecord): Promise<ClusterRecord> {
    const { name } = record;
    return this.write(record).catch((error: unknown) => {
      if (problemOf(error).code !== "disk-full") throw error;
      this.records.set(name, record);
      const again = async (): Promise<unknown> => this.records.get(name) === record && this.writeOrHold(record);
      setTimeout(() => this.turns.take(name, undefined, again).catch(() => undefined), WRITE_AGAIN_AFTER_MS).unref();
      return record;
    });
  }

  private pathOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }
}
