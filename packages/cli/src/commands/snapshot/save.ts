import { rename } from "node:fs/promises";
import {
  type Client,
  cannotWrite,
  formatBytes,
  ProblemError,
  problemOf,
  type ReplyOf,
  type SentSnapshot,
  SNAPSHOT_WITHIN_MS,
  type Snapshot,
} from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { nameArg, outputFlag } from "../../flags.ts";
import { joined, tell } from "../../render/terminal.ts";
import { destination } from "../../snapshot/destination.ts";
import {
  type Encryption,
  encryptionFlags,
  encryptionIn,
  noteIfEncrypted,
  passphraseForCopy,
} from "../../snapshot/encryption.ts";

type Request = Encryption & { readonly name: string };
type PathFor = (id: string) => string;

interface Saved {
  readonly snapshot: SentSnapshot & { readonly path?: string };
  readonly output: string | undefined;
}

function withHint(error: unknown, advice: string): ProblemError {
  const { hint = "", ...problem } = problemOf(error);
  return new ProblemError({ ...problem, refused: false, hint: `${hint} ${advice}`.trim() });
}

/** Writes under a temporary name, since the final one may hold the id, which is known only at the end. */
async function saveStraightTo(pathFor: PathFor, client: Client, request: Request): Promise<Saved> {
  const arriving = pathFor(`arriving-${process.pid}`);
  const snapshot = await client.streamSnapshot(request, arriving);
  const output = pathFor(snapshot.id);
  await rename(arriving, output).catch(cannotWrite(output));
  return { snapshot, output };
}

export class SnapshotSave extends QuorateCommand {
  static override summary = "Take a snapshot of a cluster's etcd data, spec and keys.";
  static override description =
    "The daemon verifies it, and keeps it until you remove it. It also works without quorum, and while an operation runs. It is copied to the cluster's bucket and folder, if it has any. A copy by --output is encrypted unless you add --plain, and works when the daemon's disk is full.";
  static override examples = [
    "quorate snapshot save demo",
    "quorate snapshot save demo --encrypt --output /mnt/backups/demo.tar",
  ];
  static override args = { name: nameArg };
  static override flags = {
    output: outputFlag({ summary: "Also copy it to this file, or into this folder." }),
    ...encryptionFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SnapshotSave);
    const { name } = args;
    const pathFor = flags.output === undefined ? undefined : await destination(flags.output);
    const asked = await encryptionIn(flags);
    const { recipients = [], s3, folder } = (await this.storedSpec(name)).snapshots ?? {};
    const undecided = pathFor && recipients.length === 0 && !(asked.recipients || asked.secrets || asked.plain);
    const request = { name, ...(undecided ? await passphraseForCopy(name) : asked) };
    const { snapshot, output } = await (await this.credentials(name)).using(() => this.save(request, pathFor));
    const { id, bytes, revision, path, encryption } = snapshot;
    this.printText(`Saved ${id} (revision ${revision}, ${formatBytes(bytes)}) to ${output ?? path}`);
    if (output) noteIfEncrypted(asked, encryption);
    const backups = path && (s3 || folder) ? await this.backUp(name, id) : undefined;
    this.print({ snapshot, output, backups }, "");
  }

  /** The snapshot is saved by now, so a destination that fails is only a warning. */
  private async backUp(name: string, id: string): Promise<ReplyOf<"backup.sync">["destinations"]> {
    const { destinations } = await this.request("backup.sync", { name }, SNAPSHOT_WITHIN_MS);
    for (const { location, error } of destinations)
      if (!error) this.printText(`Copied it to ${location}${id}.tar, and read it back`);
      else
        tell(
          joined(
            "\n  ",
            `Warning: backups to ${location} fail: ${error.message}`,
            error.hint,
            "The daemon tries again.",
          ),
        );
    return destinations;
  }

  private async save(request: Request, pathFor: PathFor | undefined): Promise<Saved> {
    const client = await this.daemon();
    const { plain, ...stored } = request;
    let snapshot: Snapshot;
    try {
      ({ snapshot } = await client.request("snapshot.save", stored, SNAPSHOT_WITHIN_MS));
    } catch (error) {
      const { code, message } = problemOf(error);
      if (code !== "disk-full") throw error;
      if (!pathFor)
        throw withHint(
          error,
          `\`quorate snapshot save ${request.name} --output FILE\` needs no space on the daemon's disk.`,
        );
      tell(`Warning: the daemon keeps no copy of this snapshot. ${message}`);
      return saveStraightTo(pathFor, client, request);
    }
    const output = pathFor?.(snapshot.id);
    if (!output) return { snapshot, output };
    const copy = await client.downloadSnapshot(request.name, snapshot.id, output, { plain }).catch((error: unknown) => {
      throw withHint(
        error,
        `The daemon has the snapshot: \`quorate snapshot download ${request.name} ${snapshot.id} FILE\` copies it.`,
      );
    });
    return { snapshot: copy, output };
  }
}
