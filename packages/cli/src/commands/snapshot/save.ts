import { rename } from "node:fs/promises";
import { Flags } from "@oclif/core";
import {
  type Client,
  cannotWrite,
  formatBytes,
  PASSPHRASE_SECRET,
  ProblemError,
  problemOf,
  type RequestOf,
  refusal,
  type SentSnapshot,
  SNAPSHOT_WITHIN_MS,
  type Snapshot,
} from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { nameArg, outputFlag, repeatedFlag } from "../../flags.ts";
import { askSecret, canAsk, tell } from "../../render/terminal.ts";
import { destination } from "../../snapshot/destination.ts";

/** Prompts twice, since a typo would make the snapshot unreadable. */
async function newPassphrase(): Promise<string> {
  const given = process.env[PASSPHRASE_SECRET];
  if (given) return given;
  const typed = canAsk() && (await askSecret("A passphrase for the snapshot:"));
  if (!typed) throw refusal("usage", "--encrypt needs a passphrase", `Type one, or set ${PASSPHRASE_SECRET}.`);
  if (typed !== (await askSecret("Repeat the passphrase:"))) throw refusal("usage", "The two passphrases differ");
  return typed;
}

type Request = RequestOf<"snapshot.save">;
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
    "The daemon verifies it, and keeps it until you remove it. It also works without quorum, and while an operation runs. With --output, it works when the daemon's disk is full.";
  static override examples = [
    "quorate snapshot save demo",
    "quorate snapshot save demo --encrypt --output /mnt/backups/demo.tar",
  ];
  static override args = { name: nameArg };
  static override flags = {
    output: outputFlag({ summary: "Also copy it to this file, or into this folder." }),
    encrypt: Flags.boolean({ summary: `Encrypt it with a passphrase, from ${PASSPHRASE_SECRET} or a prompt.` }),
    recipient: repeatedFlag({
      summary: "Encrypt it to an age public key, as well as to those in the cluster's file.",
      helpValue: "KEY",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SnapshotSave);
    const { name } = args;
    const pathFor = flags.output === undefined ? undefined : await destination(flags.output);
    const secrets = flags.encrypt ? { [PASSPHRASE_SECRET]: await newPassphrase() } : undefined;
    const request = { name, recipients: flags.recipient, secrets };
    const { snapshot, output } = await (await this.credentials(name)).using(() => this.save(request, pathFor));
    const { id, bytes, revision, path, encryption } = snapshot;
    this.print({ snapshot, output }, `Saved ${id} (revision ${revision}, ${formatBytes(bytes)}) to ${output ?? path}`);
    if (output && encryption.length === 0)
      tell("It is not encrypted, and holds the cluster's CA keys and every Secret. See --encrypt.");
  }

  private async save(request: Request, pathFor: PathFor | undefined): Promise<Saved> {
    const client = await this.daemon();
    let snapshot: Snapshot;
    try {
      ({ snapshot } = await client.request("snapshot.save", request, SNAPSHOT_WITHIN_MS));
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
    if (output)
      await client.downloadSnapshot(request.name, snapshot.id, output).catch((error: unknown) => {
        throw withHint(
          error,
          `The daemon has the snapshot: \`quorate snapshot download ${request.name} ${snapshot.id} FILE\` copies it.`,
        );
      });
    return { snapshot, output };
  }
}
