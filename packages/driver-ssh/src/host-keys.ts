import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { appendFile, readFile } from "node:fs/promises";
import { failure } from "@quorate/sdk";
import type { Destination, HostConfig } from "./config.ts";
import { askOpenSsh } from "./openssh.ts";

export interface KnownKey {
  readonly type?: string;
  readonly fingerprint: string;
  readonly source: string;
}

const fingerprintOf = (key: Buffer): string =>
  `SHA256:${createHash("sha256").update(key).digest("base64").replace(/=+$/, "")}`;
const typeOf = (key: Buffer): string => key.toString("latin1", 4, 4 + key.readUInt32BE());

/** From a public key or a fingerprint. */
export function knownKey(text: string, source = "`machine.hostKey`"): KnownKey {
  const [type = "", key] = text.split(/\s+/);
  return key ? { type, fingerprint: fingerprintOf(Buffer.from(key, "base64")), source } : { fingerprint: text, source };
}

/** None, if a line for the host is more than a plain key, such as `@revoked` or `@cert-authority`. */
export async function plainKnownKeys(
  { hostKey }: Destination,
  { knownAs, knownHostsFiles, hints }: HostConfig,
): Promise<KnownKey[]> {
  if (hostKey) return [knownKey(hostKey, hints?.keySource)];
  const found = knownHostsFiles.filter(existsSync).map(async (file) => {
    const lines = (await askOpenSsh("ssh-keygen", ["-F", knownAs, "-f", file])).match(/^[^#\n].*/gm) ?? [];
    return lines.map((line) => {
      const key = /^\s*[^@\s]\S*\s+((ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp\d+)\s+\S+)/.exec(line)?.[1];
      return key === undefined ? undefined : knownKey(key, file);
    });
  });
  const keys = (await Promise.all(found)).flat();
  return keys.every((key) => key !== undefined) ? keys : [];
}

/** OpenSSH 9.2 would add a new key to the end of the last line, if that has no newline. */
export async function endLastLine({ knownHostsFiles: [file] }: HostConfig): Promise<void> {
  if (file && /[^\n]$/.test(await readFile(file, "utf8"))) await appendFile(file, "\n");
}

/** A host has several keys, so prefer the algorithms of those that are already known. */
export function algorithmsFor(known: readonly KnownKey[]): string[] {
  const all = [
    "ssh-ed25519",
    "ecdsa-sha2-nistp256",
    "ecdsa-sha2-nistp384",
    "ecdsa-sha2-nistp521",
    "rsa-sha2-512",
    "rsa-sha2-256",
  ];
  const isKnown = (algorithm: string): boolean =>
    known.some(({ type }) => type === algorithm.replace(/^rsa-.*/, "ssh-rsa"));
  return [...all.filter(isKnown), ...all.filter((algorithm) => !isKnown(algorithm))];
}

export const HOST_KEY_CHANGED = "host-key-changed";

export const keyChanged = (host: string, offered: string, expected: KnownKey, config: HostConfig): Error =>
  failure(
    HOST_KEY_CHANGED,
    `The host key of ${host} has changed: it offers ${offered}, and ${expected.source} has ${expected.fingerprint}`,
    config.hints?.keyChanged ??
      `This may be a man-in-the-middle attack. If the host was reinstalled, remove the old key: ssh-keygen -R '${config.knownAs}' -f FILE`,
  );

/** Why the key is not to be trusted, if it is not. */
export function faultOfKey(
  key: Buffer,
  known: readonly [KnownKey, ...KnownKey[]],
  host: string,
  config: HostConfig,
): Error | undefined {
  const offered = fingerprintOf(key);
  if (known.some(({ fingerprint }) => fingerprint === offered)) return undefined;
  return keyChanged(host, offered, known.find(({ type }) => type === typeOf(key)) ?? known[0], config);
}
