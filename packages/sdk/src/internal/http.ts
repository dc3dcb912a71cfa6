import { unescape as percentDecode } from "node:querystring";
import type { Dispatcher } from "undici";
import { z } from "zod";
import { failure, messageOf } from "../problem.ts";
import { rule } from "../spec/values.ts";
import { formatDuration, sleep } from "../time.ts";

export interface GetOptions {
  readonly headers?: Readonly<Record<string, string>>;
  readonly progress?: (message: string) => void;
  /** How long the pauses between tries may add up to. */
  readonly patienceMs?: number;
}

const TRIES = 6;
const FIRST_PAUSE_MS = 500;
const PATIENCE_MS = 5 * 60_000;

let dispatcher: Dispatcher | undefined;

/** Its messages do not quote the value, which may hold a password. */
export const mirrorUrl = z.string().check(
  rule((value) => {
    if (/\/\/.*[/?#\\].*@/.test(value))
      return ['must have "/", "?", "#" and "\\" percent-encoded in its password, such as %2F for "/"'];
    return /^https?:\/\//i.test(value) && URL.canParse(value)
      ? undefined
      : ["must be a URL such as https://HOST/PATH or https://USER:PASSWORD@HOST/PATH"];
  }),
);

export const withoutLogin = (url: string): string => url.replace(/\/\/[^/?#]*@/, "//");

/** The header for the user and password in a URL, which `fetch` itself refuses. */
export function loginOf(url: string): { authorization?: string } {
  const { username, password } = new URL(url);
  const login = Buffer.from(percentDecode(`${username}:${password}`)).toString("base64");
  return username || password ? { authorization: `Basic ${login}` } : {};
}

type Sent = Pick<RequestInit, "method" | "redirect" | "signal"> & {
  readonly headers: Record<string, string>;
  readonly body?: Uint8Array<ArrayBuffer> | string;
};

/** Honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY. Deno's `fetch` does so by itself, and Node's does not. */
export async function proxiedFetch(url: string, request: Sent): Promise<Response> {
  if ("Deno" in globalThis) return fetch(url, request);
  const undici = await import("undici");
  // The proxy agent prints that it is experimental, so it is used only where it is needed.
  const proxied = Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name));
  dispatcher ??= proxied ? new undici.EnvHttpProxyAgent() : new undici.Agent();
  return (await undici.fetch(url, { ...request, dispatcher })) as unknown as Response;
}

async function getOnce(url: string, signal: AbortSignal, own: GetOptions["headers"]): Promise<Response> {
  try {
    // `fetch` drops the authorization at a redirect to another origin.
    return await proxiedFetch(withoutLogin(url), { signal, headers: { ...loginOf(url), ...own } });
  } catch (error) {
    signal.throwIfAborted();
    throw cannotFetch(url, messageOf((error as Error).cause ?? error));
  }
}

/** Retry-After holds seconds or a date. */
function askedPauseMs({ headers }: Response): number {
  const after = headers.get("retry-after") ?? "";
  return (/^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now()) || 0;
}

/** Asks again while the server says that it is busy or broken, and returns its last answer. */
export async function httpGet(
  url: string,
  signal: AbortSignal,
  { headers, progress, patienceMs = PATIENCE_MS }: GetOptions = {},
): Promise<Response> {
  for (let tries = 1, pausedMs = 0; ; tries++) {
    const response = await getOnce(url, signal, headers);
    if (response.status !== 429 && response.status < 500) return response;
    const pauseMs = Math.max(askedPauseMs(response), FIRST_PAUSE_MS * 2 ** (tries - 1));
    pausedMs += pauseMs;
    if (tries === TRIES || pausedMs > patienceMs) return response;
    await response.body?.cancel();
    progress?.(`${new URL(url).host} answers HTTP ${response.status}: trying again in ${formatDuration(pauseMs)}`);
    await sleep(pauseMs, signal);
  }
}

export const cannotFetch = (
  url: string,
  cause: string,
  hint = "Check the network and the proxy variables, or name a mirror. The next try resumes the download.",
): Error => failure("download-failed", `Cannot fetch ${withoutLogin(url)}: ${cause}`, hint);

export async function assertOk(url: string, response: Response): Promise<void> {
  if (response.ok) return;
  await response.body?.cancel();
  const [status, pauseMs] = [`HTTP ${response.status}`, askedPauseMs(response)];
  if (pauseMs > 0) throw cannotFetch(url, `${status}, and it asks for a pause of ${formatDuration(pauseMs)}`);
  const login = "A mirror's login goes in its URL, as https://USER:PASSWORD@HOST.";
  throw cannotFetch(url, status, response.status === 401 ? login : undefined);
}

/** The whole of a successful answer. */
export async function bodyOf(url: string, response: Response): Promise<Buffer> {
  await assertOk(url, response);
  try {
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw cannotFetch(url, messageOf(error));
  }
}

/** Finds a file's checksum in the output of `sha256sum`, or in a text that holds only the checksum. */
export function sumIn(list: string, file: string): string | undefined {
  const lines = [...list.matchAll(/^([0-9a-f]{64})(?:[ \t]+\*?(\S+))?\s*$/gm)];
  return lines.find(([, , name = file]) => name.split("/").at(-1) === file)?.[1];
}
