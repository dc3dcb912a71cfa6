import { createHash, createHmac, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { appendFile, mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { failure, ifAbsent, needsCredentials, type Secrets } from "@quorate/sdk";
import type { Destination, HostConfig } from "./config.ts";
import { askOpenSsh } from "./openssh.ts";

export interface KnownKey {
  readonly type?: string;
  readonly fingerprint: string;
  readonly source: string;
  readonly revoked?: boolean;
}

const fingerprintOf = (key: Buffer): string =>
  `SHA256:${createHash("sha256").update(key).digest("base64").replace(/=+$/, "")}`;
const typeOf = (key: Buffer): string => key.toString("latin1", 4, 4 + key.readUInt32BE());

function knownKey(text: string, source: string, revoked = false): KnownKey {
  const [type = "", key] = text.split(/\s+/);
  return key
    ? { type, fingerprint: fingerprintOf(Buffer.from(key, "base64")), source, revoked }
    : { fingerprint: text, source };
}

export async function knownKeysOf(
  { hostKey }: Destination,
  { knownAs, knownHostsFiles, hints }: HostConfig,
): Promise<KnownKey[]> {
  if (hostKey) return [knownKey(hostKey, hints?.keySource ?? "`machine.hostKey`")];
  const found = knownHostsFiles.filter(existsSync).map(async (file) => {
    const entries = (await askOpenSsh("ssh-keygen", ["-F", knownAs, "-f", file])).matchAll(
      /^(@revoked\s+)?[^#@\s]\S*\s+(\S+\s+\S+)/gm,
    );
    return [...entries].map(([, revoked, key = ""]) => knownKey(key, file, revoked !== undefined));
  });
  return (await Promise.all(found)).flat();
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

async function remember(key: Buffer, { knownAs, userKnownHostsFile: file, hashKnownHosts }: HostConfig): Promise<void> {
  if (!file) return;
  const salt = randomBytes(20);
  const name = hashKnownHosts
    ? `|1|${salt.toString("base64")}|${createHmac("sha1", salt).update(knownAs).digest("base64")}`
    : knownAs;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  const unended = /[^\n]$/.test((await readFile(file, "utf8").catch(ifAbsent)) ?? "");
  await appendFile(file, `${unended ? "\n" : ""}${name} ${typeOf(key)} ${key.toString("base64")}\n`);
}

export const HOST_KEY_CHANGED = "host-key-changed";

export async function verifyHostKey(
  key: Buffer,
  known: readonly KnownKey[],
  host: string,
  config: HostConfig,
  secrets: Secrets,
): Promise<void> {
  const fingerprint = fingerprintOf(key);
  const matches = known.filter((candidate) => candidate.fingerprint === fingerprint);
  const revoked = matches.find((match) => match.revoked);
  if (revoked)
    throw failure(HOST_KEY_CHANGED, `The host key of ${host}, ${fingerprint}, is revoked in ${revoked.source}`);
  if (matches.length > 0) return;

  const trusted = known.filter((candidate) => !candidate.revoked);
  const expected = trusted.find(({ type }) => type === typeOf(key)) ?? trusted[0];
  if (expected) {
    const hint = `This may be a man-in-the-middle attack. If the host was reinstalled, remove the old key: ssh-keygen -R '${config.knownAs}' -f FILE`;
    throw failure(
      HOST_KEY_CHANGED,
      `The host key of ${host} has changed: it offers ${fingerprint}, and ${expected.source} has ${expected.fingerprint}`,
      config.hints?.keyChanged ?? hint,
    );
  }
  const consent = `host-key ${config.knownAs}`;
  if (config.acceptsNew || secrets.get(consent) === fingerprint) return remember(key, config);
  const hint =
    "Run this on a terminal to accept it, connect once with ssh, pin it in `machine.hostKey`, or set `driver.hostKeys: accept-new`.";
  const prompt = `Trust ${host} (${config.knownAs}), whose ${typeOf(key)} key is ${fingerprint}?`;
  throw needsCredentials(`The host key of ${host} is not known: ${fingerprint}`, hint, [
    { secret: consent, prompt, consent: fingerprint },
  ]);
}
