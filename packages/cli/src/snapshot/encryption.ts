// How a snapshot that is copied to this machine is encrypted.
import { Flags } from "@oclif/core";
import { notEncrypted, PASSPHRASE_SECRET, type RequestOf, refusal } from "@quorate/sdk/internal";
import { repeatedFlag } from "../flags.ts";
import { askSecret, canAsk, tell } from "../render/terminal.ts";

export const encryptionFlags = {
  encrypt: Flags.boolean({ summary: `Encrypt it with a passphrase, from ${PASSPHRASE_SECRET} or a prompt.` }),
  recipient: repeatedFlag({
    summary: "Encrypt it to an age public key, as well as to those in the cluster's file.",
    helpValue: "KEY",
  }),
  plain: Flags.boolean({
    summary: "Let the copy be unencrypted. Whoever can read it then owns the cluster.",
    exclusive: ["encrypt", "recipient"],
  }),
};

export type Encryption = Pick<RequestOf<"snapshot.stream">, "recipients" | "secrets" | "plain">;

/** Prompts twice, since a typo would make the snapshot unreadable. Undefined if none is given. */
async function newPassphrase(): Promise<Encryption["secrets"]> {
  const given = process.env[PASSPHRASE_SECRET];
  if (given) return { [PASSPHRASE_SECRET]: given };
  const typed = canAsk() && (await askSecret("A passphrase for the snapshot:"));
  if (!typed) return undefined;
  if (typed !== (await askSecret("Repeat the passphrase:"))) throw refusal("usage", "The two passphrases differ");
  return { [PASSPHRASE_SECRET]: typed };
}

export async function encryptionIn(flags: { encrypt?: boolean; recipient?: string[]; plain?: boolean }) {
  const secrets = flags.encrypt ? await newPassphrase() : undefined;
  if (flags.encrypt && !secrets)
    throw refusal("usage", "--encrypt needs a passphrase", `Type one, or set ${PASSPHRASE_SECRET}.`);
  return { recipients: flags.recipient, secrets, plain: flags.plain } satisfies Encryption;
}

/** For a copy that neither the flags nor the cluster's file encrypt. */
export async function passphraseForCopy(name: string): Promise<Encryption> {
  const why = `The copy holds the CA keys of ${name} and every Secret, so it is encrypted`;
  if (process.env[PASSPHRASE_SECRET]) tell(`${why}, with ${PASSPHRASE_SECRET}.`);
  else if (canAsk()) tell(`${why}. See --recipient and --plain.`);
  const secrets = await newPassphrase();
  if (secrets) return { secrets };
  throw notEncrypted(name, `Add --recipient KEY, or set ${PASSPHRASE_SECRET}. For a copy in clear, add --plain.`);
}

/** The daemon cannot open what it has encrypted, so --plain has no effect on that. */
export function noteIfEncrypted({ plain }: Encryption, encryption: readonly string[]): void {
  if (plain && encryption.length > 0)
    tell(`The copy is encrypted all the same, as the daemon's own is: by ${encryption.join(" and ")}.`);
}
