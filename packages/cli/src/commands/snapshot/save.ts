import { Flags } from "@oclif/core";
import {
  formatBytes,
  PASSPHRASE_SECRET,
  ProblemError,
  problemOf,
  refusal,
  SNAPSHOT_WITHIN_MS,
} from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { nameArg, REPEATED } from "../../flags.ts";
import { askSecret, canAsk, tell } from "../../render/terminal.ts";
import { destination } from "../../snapshot/destination.ts";

/** Asked twice, since a slip would make the snapshot worthless. */
async function newPassphrase(): Promise<string> {
  const given = process.env[PASSPHRASE_SECRET];
  if (given) return given;
  const typed = canAsk() && (await askSecret("A passphrase for the snapshot:"));
  if (!typed) throw refusal("usage", "--encrypt needs a passphrase", `Type one, or set ${PASSPHRASE_SECRET}.`);
  if (typed !== (await askSecret("The same again:"))) throw refusal("usage", "The two passphrases differ");
  return typed;
}

export class SnapshotSave extends QuorateCommand {
  static override summary = "Take a snapshot of a cluster's etcd data, spec and keys.";
  static override description =
    "The daemon verifies it, and keeps it until you remove it. It also works without quorum, and beside an operation.";
  static override examples = [
    "quorate snapshot save demo",
    "quorate snapshot save demo --encrypt --output /mnt/backups/demo.tar",
  ];
  static override args = { name: nameArg };
  static override flags = {
    output: Flags.string({ char: "o", summary: "Also copy it to this file, or into this folder.", helpValue: "FILE" }),
    encrypt: Flags.boolean({ summary: `Encrypt it with a passphrase, from ${PASSPHRASE_SECRET} or a prompt.` }),
    recipient: Flags.string({
      summary: "Encrypt it to an age public key, beside those in the cluster's file.",
      helpValue: "KEY",
      ...REPEATED,
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SnapshotSave);
    const { name } = args;
    const pathFor = flags.output === undefined ? undefined : await destination(flags.output);
    const secrets = flags.encrypt ? { [PASSPHRASE_SECRET]: await newPassphrase() } : undefined;
    const client = await this.daemon();
    const { snapshot } = await (await this.credentials(name)).using(() =>
      client.request("snapshot.save", { name, recipients: flags.recipient, secrets }, SNAPSHOT_WITHIN_MS),
    );

    const { id, bytes, revision, path, encryption } = snapshot;
    const output = pathFor?.(id);
    if (output)
      await client.downloadSnapshot(name, id, output).catch((error: unknown) => {
        const { hint = "", ...problem } = problemOf(error);
        const kept = `The daemon has the snapshot: \`quorate snapshot download ${name} ${id} FILE\` copies it.`;
        throw new ProblemError({ ...problem, refused: false, hint: `${hint} ${kept}`.trim() });
      });
    this.print({ snapshot, output }, `Saved ${id} (revision ${revision}, ${formatBytes(bytes)}) to ${output ?? path}`);
    if (output && encryption.length === 0)
      tell("It is not encrypted, and holds the cluster's CA keys and every Secret. See --encrypt.");
  }
}
