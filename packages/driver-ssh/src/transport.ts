// SSH for drivers that make their own machines. It reads no configuration, no known_hosts and no agent of the user's.
import { dirname } from "node:path";
import { LOOPBACK } from "@quorate/sdk";
import ssh2 from "ssh2";
import type { HostConfig } from "./config.ts";
import type { Remote } from "./exec.ts";
import { Pool } from "./pool.ts";

export { connectOn } from "./connect.ts";
export { execOn, type Remote } from "./exec.ts";
export { HOST_KEY_CHANGED } from "./host-keys.ts";

export type KeyPair = ssh2.utils.KeyPairReturn;

/** Retries, since ssh2 cannot parse about one in 250 of the ed25519 keys that it generates. */
export function newKeyPair(): KeyPair {
  for (;;) {
    const pair = ssh2.utils.generateKeyPairSync("ed25519");
    if (!(ssh2.utils.parseKey(pair.private) instanceof Error)) return pair;
  }
}

/** A machine whose sshd is forwarded to a loopback port, and lets root in. */
interface PinnedHost {
  readonly name: string;
  readonly identityFile: string;
  readonly hostKey: string;
  readonly timeoutScale: number;
  readonly hints: NonNullable<HostConfig["hints"]>;
  /** Asked for each new connection, since it may change when the machine starts. */
  port(): Promise<number>;
}

export function pinnedRemote({ name, identityFile, hostKey, timeoutScale, hints, port }: PinnedHost): Remote {
  const secrets = new Map<string, string>();
  const resolve = async (): Promise<HostConfig> => ({
    hostname: LOOPBACK,
    port: await port(),
    user: "root",
    identityFiles: [identityFile],
    knownAs: name,
    knownHostsFiles: [],
    hints,
  });
  const pool = Pool.for(
    { host: name, hostKey },
    { scope: identityFile, folder: dirname(identityFile), secrets, timeoutScale, resolve },
  );
  return { host: name, pool, secrets, timeoutScale };
}
