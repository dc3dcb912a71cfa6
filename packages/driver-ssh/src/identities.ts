import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { failure, type Need, needsCredentials } from "@quorate/sdk";
import ssh2, { type ParsedKey } from "ssh2";
import type { HostConfig } from "./config.ts";
import { SECRETS } from "./settings.ts";

/** ssh2 spends up to three of sshd's six tries on one RSA key. */
const MOST_KEYS = 2;

export interface Identity {
  readonly path: string;
  readonly key: ParsedKey;
}

async function plainIdentity(path: string, { openSsh }: HostConfig): Promise<Identity | undefined> {
  // ssh ignores a key that others can read, and says so.
  if (openSsh && (await stat(path)).mode & 0o077) return undefined;
  const key = ssh2.utils.parseKey(await readFile(path));
  return key instanceof Error || !key.isPrivateKey() || existsSync(`${path}-cert.pub`) ? undefined : { path, key };
}

/** None, if a key takes more than reading its file: a passphrase, a certificate or a device. */
export async function plainIdentities(config: HostConfig): Promise<Identity[]> {
  const paths = [...new Set(config.identityFiles)].filter(existsSync);
  const found = await Promise.all(paths.map((path) => plainIdentity(path, config).catch(() => undefined)));
  return found.length <= MOST_KEYS && found.every((identity) => identity !== undefined) ? found : [];
}

export const PASSWORD: Need = { secret: SECRETS.password, prompt: "SSH password on the hosts:" };

/** The error for a host that has accepted no key. `needs` are what might yet get the user in. */
export function notLetIn(message: string, needs: Need[]): Error {
  const hint = "Check that `ssh` gets in with a key, or name one in `driver.identityFile`.";
  if (needs.length === 0) return failure("ssh-login", message, hint);
  const orElse = needs.includes(PASSWORD) ? ` For a password, run this on a terminal or set ${SECRETS.password}.` : "";
  return needsCredentials(message, hint + orElse, needs);
}
