import type { Dispatcher } from "undici";
import { failure, messageOf } from "../problem.ts";

let dispatcher: Dispatcher | undefined;

/** `fetch`, through the proxy that the environment names. Deno's own does that, and Node's does not. */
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
    "Check the network and the proxy variables, or name a mirror. What has arrived is kept.",
  );

/** The sum of a file from a list as `sha256sum` writes it, or from a file that holds nothing else. */
export function sumIn(list: string, file: string): string | undefined {
  const lines = [...list.matchAll(/^([0-9a-f]{64})(?:[ \t]+\*?(\S+))?\s*$/gm)];
  return lines.find(([, , name = file]) => name.split("/").at(-1) === file)?.[1];
}
