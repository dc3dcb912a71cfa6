import { mkdir, open, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, type ProblemError, refusal } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import writeFileAtomic from "write-file-atomic";
import { type ClusterRecord, RECORD_VERSION } from "../cluster/record.ts";

const RECORD_FILE = /^([a-z0-9-]+)\.json$/;
const UNFINISHED_WRITE = /^[a-z0-9-]+\.json\.\d+$/;

/** A record that cannot be read keeps its name taken, and its file untouched. */
async function read(path: string, name: string): Promise<ClusterRecord | ProblemError> {
  let record: Partial<ClusterRecord> | null;
  try {
    record = JSON.parse(await readFile(path, "utf8"));
  } catch (error) {
    // The parser's own message quotes the file, which holds keys.
    const cause = error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
    return refusal(
      "state-unreadable",
      `Cannot read ${path}: ${cause}`,
      "Restore it from a backup, then run `quorate daemon stop`.",
    );
  }
  if (Number(record?.version) > RECORD_VERSION) {
    const message = `${path} has format ${record?.version}, and this Quorate reads up to ${RECORD_VERSION}`;
    return refusal("state-too-new", message, "Use the newer Quorate that wrote it.");
  }
  if (record?.version === RECORD_VERSION && record.name === name && record.spec && record.operation)
    return record as ClusterRecord;
  return refusal(
    "state-unreadable",
    `${path} is not the record of a cluster named ${name}`,
    "Move it away, then run `quorate daemon stop`.",
  );
}

/** One file for each cluster. What a reader sees has reached the disk. */
export class Store {
  private readonly oneAtATime = pLimit(1);

  private constructor(
    private readonly folder: string,
    private readonly records: Map<string, ClusterRecord | ProblemError>,
  ) {}

  static async open(folder: string): Promise<Store> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const records = new Map<string, ClusterRecord | ProblemError>();
    for (const file of await readdir(folder)) {
      const name = file.match(RECORD_FILE)?.[1];
      if (name) records.set(name, await read(join(folder, file), name));
      // A write that was cut short holds keys too, and `delete` would miss it.
      else if (UNFINISHED_WRITE.test(file)) await rm(join(folder, file));
    }
    return new Store(folder, records);
  }

  list(): ClusterRecord[] {
    const readable = [...this.records.values()].filter((record): record is ClusterRecord => !(record instanceof Error));
    return readable.sort((a, b) => a.name.localeCompare(b.name));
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
    return this.oneAtATime(() => this.write(record));
  }

  /** `change` gets the newest record, so that writers do not undo each other. */
  update(name: string, change: (record: ClusterRecord) => ClusterRecord): Promise<ClusterRecord> {
    return this.oneAtATime(() => this.write(change(this.get(name))));
  }

  remove(name: string): Promise<void> {
    return this.oneAtATime(async () => {
      await rm(this.pathOf(name), { force: true });
      await this.syncFolder();
      this.records.delete(name);
    });
  }

  private async write(record: ClusterRecord): Promise<ClusterRecord> {
    await writeFileAtomic(this.pathOf(record.name), `${JSON.stringify(record, null, 2)}\n`, { mode: 0o600 });
    await this.syncFolder();
    this.records.set(record.name, record);
    return record;
  }

  /** A rename is durable only once its folder is. */
  private async syncFolder(): Promise<void> {
    const folder = await open(this.folder, "r");
    await folder.sync().finally(() => folder.close());
  }

  private pathOf(name: string): string {
    return join(this.folder, `${name}.json`);
  }
}
