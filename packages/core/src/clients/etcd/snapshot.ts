// etcd's JSON gateway streams a snapshot as one message per line. The last one holds the SHA-256 of the data.
import { failure, parseJson, unknownOutcome, z } from "@quorate/sdk/internal";
import type { Connection } from "../connection.ts";

const SUM_BYTES = 32;
const LONGEST_LINE = 16 * 2 ** 20;
const SILENT_FOR_MS = 30_000;

const messageSchema = z.object({
  result: z.object({ blob: z.string().default(""), remaining_bytes: z.coerce.number().default(0) }).optional(),
  error: z.object({ message: z.string() }).optional(),
});

async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of chunks) {
    const lines = `${rest}${chunk.toString("latin1")}`.split("\n");
    rest = lines.pop() ?? "";
    if (rest.length > LONGEST_LINE) throw failure("etcd-error", "etcd's answer is not a snapshot");
    yield* lines;
  }
  if (rest) yield rest;
}

function pieceOf(line: string): { blob: Buffer; remaining: number } {
  const { result, error } = messageSchema.safeParse(parseJson(line)).data ?? {};
  // An error can follow HTTP 200, and any number of good messages.
  if (!result) throw unknownOutcome("etcd-error", error?.message ?? "etcd's answer is not a snapshot");
  return { blob: Buffer.from(result.blob, "base64"), remaining: result.remaining_bytes };
}

/** Passes `keep` the size and the bytes of what `etcdctl snapshot save` would write. It needs no quorum. */
export async function streamSnapshot<T>(
  connection: Pick<Connection, "stream">,
  signal: AbortSignal,
  keep: (database: { bytes: number; content: AsyncIterable<Uint8Array> }) => Promise<T>,
): Promise<T> {
  const request = { method: "POST", path: "/v3/maintenance/snapshot", body: "{}", withinMs: SILENT_FOR_MS };
  const lines = linesOf(connection.stream(request, signal));
  try {
    const first = pieceOf((await lines.next()).value ?? "");
    const bytes = first.blob.length + first.remaining + SUM_BYTES;
    const content = async function* (): AsyncGenerator<Buffer> {
      let sent = first.blob.length;
      yield first.blob;
      for await (const line of lines) {
        const { blob } = pieceOf(line);
        sent += blob.length;
        if (sent <= bytes) yield blob;
      }
      if (sent !== bytes) throw unknownOutcome("etcd-error", `etcd sent ${sent} bytes of a snapshot of ${bytes}`);
    };
    return await keep({ bytes, content: content() });
  } finally {
    await lines.return(undefined);
  }
}
