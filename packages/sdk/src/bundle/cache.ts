import { createWriteStream, existsSync } from "node:fs";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import lockfile from "proper-lockfile";
import type { Call } from "../driver.ts";
import { assertOk, cannotFetch, httpGet, withoutLogin } from "../internal/http.ts";
import { failure, ifAbsent, messageOf } from "../problem.ts";
import { fileSum } from "./archive.ts";

/** How many transfers in a row may break off without bringing anything new. */
const FRUITLESS_TRIES = 4;

/** Requests the file, with these headers among its own. */
type Get = (headers: Record<string, string>) => Promise<Response>;

const bitsOf = (sum: string): 256 | 512 => (sum.length === 128 ? 512 : 256);
const sizeOf = async (path: string): Promise<number> => (await stat(path).catch(ifAbsent))?.size ?? 0;

/** Downloads the rest of a partial file. Returns the cause if the transfer broke off. */
async function resume(url: string, partial: string, get: Get): Promise<string | undefined> {
  const have = await sizeOf(partial);
  const response = await get({ "accept-encoding": "identity", ...(have > 0 && { range: `bytes=${have}-` }) });
  if (response.status === 416) return undefined;
  await assertOk(url, response);
  const file = createWriteStream(partial, { flags: response.status === 206 ? "a" : "w" });
  return pipeline(response.body ?? [], file).then(() => undefined, messageOf);
}

/** Downloaded files, named by their SHA-256 or SHA-512. A file gets its name only after it has been verified. */
export class Cache {
  constructor(
    readonly folder: string,
    private readonly call: Call,
  ) {}

  async fetch(
    url: string,
    sum: string,
    get: Get = (headers) => httpGet(url, this.call.signal, { headers, progress: this.call.progress }),
  ): Promise<string> {
    const path = join(this.folder, sum);
    await mkdir(this.folder, { recursive: true });
    const release = await lockfile.lock(path, {
      realpath: false,
      retries: { retries: 3600, factor: 1, minTimeout: 1000 },
      onCompromised: () => undefined,
    });
    try {
      if (!existsSync(path) || (await fileSum(path, bitsOf(sum))) !== sum) await this.download(url, path, sum, get);
      return path;
    } finally {
      await release().catch(() => undefined);
    }
  }

  private async download(url: string, path: string, sum: string, get: Get): Promise<void> {
    const partial = `${path}.partial`;
    for (let fruitless = 0, most = 0; ; ) {
      const broken = await resume(url, partial, get);
      this.call.signal.throwIfAborted();
      if (broken === undefined) break;
      const size = await sizeOf(partial);
      fruitless = size > most ? 0 : fruitless + 1;
      most = Math.max(most, size);
      if (fruitless === FRUITLESS_TRIES) throw cannotFetch(url, broken);
    }
    const actual = await fileSum(partial, bitsOf(sum));
    if (actual === sum) return rename(partial, path);
    await rm(partial);
    throw failure(
      "bad-checksum",
      `${withoutLogin(url)} has the SHA-${bitsOf(sum)} ${actual}, but ${sum} is published`,
      "The download was discarded. Try again, and if you use a mirror, check its copy.",
    );
  }
}
