// Downloads content that a spec names by URL and SHA-256.
import { formatBytes, httpGet, messageOf, refusal, sha256, within } from "@quorate/sdk/internal";

const WITHIN_MS = 60_000;
const NETWORK_HINT = "Check the URL, and the network and the proxy variables of the daemon.";

/** The URL for messages, without its query, which may hold a token. */
const shown = (url: string): string => url.replace(/[?#].*/, "").slice(0, 200);

async function fetchUpTo(url: string, largestBytes: number, signal: AbortSignal): Promise<Buffer> {
  const response = await httpGet(url, signal, { patienceMs: WITHIN_MS / 3 });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > largestBytes) throw new Error(`it is over the limit of ${formatBytes(largestBytes)}`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export const fetchFile = (url: string, largestBytes: number, signal?: AbortSignal): Promise<Buffer> =>
  within(WITHIN_MS, signal, (limited) => fetchUpTo(url, largestBytes, limited)).catch((error: unknown) => {
    signal?.throwIfAborted();
    const cause = messageOf(error).replace(`Cannot fetch ${url}: `, "");
    throw refusal("download-failed", `Cannot fetch ${shown(url)}: ${cause}`, NETWORK_HINT);
  });

export async function download(url: string, sum: string, largestBytes: number, signal?: AbortSignal): Promise<Buffer> {
  const content = await fetchFile(url, largestBytes, signal);
  const found = sha256(content);
  if (found === sum) return content;
  throw refusal(
    "bad-checksum",
    `${shown(url)} has the SHA-256 ${found}, and \`sha256\` says ${sum}`,
    "Check what the URL serves now. If that is what you want, update `sha256` in the cluster file.",
  );
}
