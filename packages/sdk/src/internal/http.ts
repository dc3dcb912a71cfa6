import type { Dispatcher } from "undici";
import { failure, messageOf } from "../problem.ts";

let dispatcher: Dispatcher | undefined;

/** `fetch` that honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY. Deno's does so by itself, and Node's does not. */
export async function httpGet(
  url: string,
  signal: AbortSignal,
  headers: Record<string, string> = {},
): Promise<Response> {
  try {
    if ("Deno" in globalThis) return await fetch(url, { signal, headers });
    const undici = await import("undici");
    dispatcher ??= new undici.EnvHttpProxyAgent();
    return (await undici.fetch(url, { signal, headers, dispatcher })) as unknown as Response;
  } catch (error) {
    signal.throwIfAborted();
    throw cannotFetch(url, messageOf((error as Error).cause ?? error));
  }
}

export const cannotFetch = (url: string, cause: string): Error =>
  failure(
    "download-failed",
    `Cannot fetch ${url.replace(/\/\/[^/]*@/, "//")}: ${cause}`,
    "Check the network and the proxy variables, or name a mirror. The next try resumes the download.",
  );

/** Finds a file's checksum in the output of `sha256sum`, or in a text that holds only the checksum. */
export function sumIn(list: string, file: string): string | undefined {
  const lines = [...list.matchAll(/^([0-9a-f]{64})(?:[ \t]+\*?(\S+))?\s*$/gm)];
  return lines.find(([, , name = file]) => name.split("/").at(-1) === file)?.[1];
}
