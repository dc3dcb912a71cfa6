import { createWriteStream, existsSync } from "node:fs";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import lockfile from "proper-lockfile";
import type { Call } from "../driver.ts";
import { cannotFetch, httpGet } from "../internal/http.ts";
import { failure, ifAbsent, messageOf } from "../problem.ts";
import { fileSum } from "./archive.ts";

const TRIES = 4;

const bitsOf = (sum: string): 256 | 512 => (sum.length === 128 ? 512 : 256);

/** Downloads the rest of a partial file. Returns the cause if the transfer broke off. */
async function resume(
  url: string,
  partial: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const have = (await stat(partial).catch(ifAbsent))?.size ?? 0;
  const response = await httpGet(url, signal, {
    ...headers,
    "accept-encoding": "identity",
    ...(have > 0 && { range: `bytes=${have}-` }),
  });
  if (response.status === 416) return undefined;
  if (!response.ok || !response.body) throw cannotFetch(url, `HTTP ${response.status}`);
  const file = createWriteStream(partial, { flags: response.status === 206 ? "a" : "w" });
  return pipeline(response.body, file).then(() => undefined, messageOf);
}

/** Downloaded files, named by their SHA-256 or SHA-512. A file gets its name only after it has been verified. */
export class Cache {
  constructor(
    readonly folder: string,
    private readonly call: Call,
  ) {}

  async fetch(url: string, sum: string, headers: Record<string, string> = {}): Promise<string> {
    const path = join(this.folder, sum);
    await mkdir(this.folder, { recursive: true });
    const release = await lockfile.lock(path, {
      realpath: false,
      retries: { retries: 3600, factor: 1, minTimeout: 1000 },
      onCompromised: () => undefined,
    });
    try {
      if (!existsSync(path) || (await fileSum(path, bitsOf(sum))) !== sum) await this.download(url, path, sum, headers);
      return path;
    } finally {
      await release().catch(() => undefined);
    }
  }

  private async download(url: string, path: string, sum: string, headers: Record<string, string>): Promise<void> {
    const partial = `${path}.partial`;
    for (let tries = 1; ; tries++) {
      const broken = await resume(url, partial, headers, this.call.signal);
      this.call.signal.throwIfAborted();
      if (broken === undefined) break;
      if (tries === TRIES) throw cannotFetch(url, broken);
    }
    const actual = await fileSum(partial, bitsOf(sum));
    if (actual === sum) return rename(partial, path);
    await rm(partial);
    throw failure(
      "bad-checksum",
      `${url} has the SHA-${bitsOf(sum)} ${actual}, but ${sum} is published`,
      "The download was discarded. Try again, and if you use a mirror, check its copy.",
    );
  }
}
