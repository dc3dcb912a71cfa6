// Transfers snapshot files between the client's disk and the daemon's.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { NatsConnection } from "nats";
import { sha256Of, writeDurably } from "../internal/disk.ts";
import { unknownOutcome } from "../problem.ts";
import type { Method, ReplyOf, RequestOf } from "./protocol.ts";
import { type SentSnapshot, SNAPSHOT_WITHIN_MS, type Snapshot } from "./snapshots.ts";
import { type StreamEnd, streaming } from "./stream.ts";

interface Client {
  readonly connection: NatsConnection;
  request<M extends Method>(method: M, request: RequestOf<M>, timeoutMs?: number): Promise<ReplyOf<M>>;
}

/** Writes the streamed file to `path`, verifies its checksum, and returns the daemon's result. */
async function receive<Result>(stream: StreamEnd, path: string): Promise<Result> {
  void stream.watchPeer();
  const result = stream.result<Result & { sha256: string }>();
  const file = stream.readable("file").on("error", () => undefined);
  // If the daemon fails or dies, it never ends the file's channel, so end it here.
  result.catch((error: Error) => file.destroy(error));
  stream.signal.addEventListener("abort", () => file.writableEnded || file.destroy(stream.signal.reason));
  const check = async (draft: string): Promise<void> => {
    if ((await result).sha256 !== (await sha256Of(createReadStream(draft))))
      throw unknownOutcome("bad-download", `The download of ${path} has the wrong checksum`, "Try again.");
  };
  await writeDurably(path, file, { check });
  return result;
}

export function download(client: Client, name: string, id: string, path: string): Promise<Snapshot> {
  return streaming(client.connection, ["file", "result"], async (stream, streamId) => {
    const { snapshot } = await client.request("snapshot.download", { name, id, stream: streamId }, SNAPSHOT_WITHIN_MS);
    await receive(stream, path);
    return snapshot;
  });
}

export function takeInto(client: Client, request: RequestOf<"snapshot.save">, path: string): Promise<SentSnapshot> {
  return streaming(client.connection, ["file", "result"], async (stream, streamId) => {
    await client.request("snapshot.stream", { ...request, stream: streamId });
    return (await receive<{ snapshot: SentSnapshot }>(stream, path)).snapshot;
  });
}

export async function upload(client: Client, name: string, path: string): Promise<Snapshot> {
  const announced = { source: path, bytes: (await stat(path)).size, sha256: await sha256Of(createReadStream(path)) };
  return streaming(client.connection, ["result"], async (stream, id) => {
    const known = await client.request("snapshot.upload", { name, ...announced, stream: id }, SNAPSHOT_WITHIN_MS);
    if (known.snapshot) return known.snapshot;
    void stream.watchPeer();
    // Not awaited, since the daemon may refuse the file before it has read all of it.
    pipeline(createReadStream(path), stream.writable("file")).catch((error: unknown) => stream.close(error));
    return (await stream.result<{ snapshot: Snapshot }>()).snapshot;
  });
}
