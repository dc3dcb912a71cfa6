import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ErrorCode, headers, type NatsConnection, NatsError } from "nats";
import type { Command, ExecResult } from "../driver.ts";
import { sha256Of, writeDurably } from "../internal/disk.ts";
import { errnoOf, messageOf, ProblemError, problemOf, refusal, unknownOutcome } from "../problem.ts";
import { sleep } from "../time.ts";
import { type BusAddress, busFromEnvironment, connectBus } from "./address.ts";
import { relayCommand } from "./command.ts";
import type { Operation } from "./messages.ts";
import type { Method, ReplyOf, RequestOf } from "./protocol.ts";
import { type SentSnapshot, SNAPSHOT_WITHIN_MS, type Snapshot } from "./snapshots.ts";
import { type StreamEnd, withStream } from "./stream.ts";
import { PARTS_HEADER, SUBJECT_ROOT } from "./subjects.ts";
import { unwrap } from "./wire.ts";

const REPLY_WITHIN_MS = 60_000;
/** A request or reply is lost if its NATS server dies. The daemon recognises a repeated request by its id. */
const REPEAT_AFTER_MS = 4000;
const ABSENT_AFTER_MS = 8000;

type Leaving = Omit<RequestOf<"snapshot.stream">, "stream">;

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

export class Client {
  private constructor(
    readonly connection: NatsConnection,
    private readonly root = SUBJECT_ROOT,
  ) {}

  /** The connection survives a daemon restart or a lost NATS server. It closes after ten seconds with no server. */
  static async connect(address: BusAddress = busFromEnvironment()): Promise<Client> {
    return new Client(
      await connectBus(address, { name: "quorate client", maxReconnectAttempts: 40 }),
      address.subjectRoot,
    );
  }

  /** Repeats the request until it is answered, under one `requestId`: yours, or else a new one. */
  async request<M extends Method>(
    method: M,
    request: RequestOf<M> & { requestId?: string },
    timeoutMs = REPLY_WITHIN_MS,
  ): Promise<ReplyOf<M>> {
    const body = { ...request, requestId: request.requestId ?? randomUUID() };
    const deadline = Date.now() + timeoutMs;
    for (let tries = 1, heard = Date.now(); ; tries++) {
      try {
        return await this.send(
          method,
          body,
          Math.max(1, Math.min(deadline - Date.now(), REPEAT_AFTER_MS * Math.min(tries, 2))),
        );
      } catch (error) {
        if (errnoOf(error) === ErrorCode.Timeout) heard = Date.now();
        const lost = errnoOf(error) === ErrorCode.Timeout || errnoOf(error) === ErrorCode.NoResponders;
        if (!lost || this.connection.isClosed() || Date.now() >= Math.min(deadline, heard + ABSENT_AFTER_MS))
          throw this.explain(method, error);
      }
      await sleep(100);
    }
  }

  /** Sends the request once, with no retry, for example to find out whether a daemon is running. */
  probe<M extends Method>(method: M, request: RequestOf<M>, timeoutMs: number): Promise<ReplyOf<M>> {
    return this.send(method, request, timeoutMs).catch((error: unknown) => Promise.reject(this.explain(method, error)));
  }

  /** Returns the operation once it has ended, or has paused because it needs a secret. */
  async wait({ id }: Pick<Operation, "id">): Promise<Operation> {
    for (;;) {
      const { operation } = await this.request("operation.wait", { id, timeoutMs: REPEAT_AFTER_MS - 1000 });
      if (operation.state !== "running" || operation.paused) return operation;
      await sleep(20);
    }
  }

  /** Runs a command as root on a node's machine. The command is killed if this process dies. */
  exec(name: string, node: string, command: Command): Promise<ExecResult> {
    return withStream(this.connection, ["stdout", "stderr", "result"], async (stream, id) => {
      await this.request("machine.exec", { name, node, argv: [...command.argv], stream: id });
      void stream.watchPeer();
      await relayCommand(stream, command);
      return stream.result<ExecResult>();
    });
  }

  /** Imports a tar archive of images on the nodes. Returns the cause for each node that failed, by the name given. */
  importImages(name: string, nodes: string[], archive: Readable): Promise<Record<string, string>> {
    return withStream(this.connection, ["result"], async (stream, id) => {
      await this.request("image.import", { name, nodes, stream: id });
      void stream.watchPeer();
      // Not awaited, since the imports may end before the archive does.
      pipeline(archive, stream.writable("archive")).catch((error: unknown) => stream.close(error));
      return (await stream.result<{ failures: Record<string, string> }>()).failures;
    });
  }

  /**
   * Downloads a snapshot to a local file, which is written atomically with mode 0600. One that is stored in clear is
   * encrypted on the way, or else refused without `plain`. The result has the copy's size and encryption.
   */
  async downloadSnapshot(name: string, id: string, path: string, how: Omit<Leaving, "name"> = {}): Promise<Snapshot> {
    return withStream(this.connection, ["file", "result"], async (stream, streamId) => {
      const request = { ...how, name, id, stream: streamId };
      const { snapshot } = await this.request("snapshot.download", request, SNAPSHOT_WITHIN_MS);
      const { bytes, encryption } = await receive<Pick<Snapshot, "bytes" | "encryption">>(stream, path);
      return { ...snapshot, bytes, encryption };
    });
  }

  /** Takes a snapshot straight into a file on this machine, encrypted unless `plain`. The daemon keeps no copy. */
  async streamSnapshot(request: Leaving, path: string): Promise<SentSnapshot> {
    return withStream(this.connection, ["file", "result"], async (stream, streamId) => {
      await this.request("snapshot.stream", { ...request, stream: streamId });
      return (await receive<{ snapshot: SentSnapshot }>(stream, path)).snapshot;
    });
  }

  /** Uploads a local snapshot file, unless the daemon has it already. */
  async uploadSnapshot(name: string, path: string): Promise<Snapshot> {
    const announced = { source: path, bytes: (await stat(path)).size, sha256: await sha256Of(createReadStream(path)) };
    return withStream(this.connection, ["result"], async (stream, id) => {
      const known = await this.request("snapshot.upload", { name, ...announced, stream: id }, SNAPSHOT_WITHIN_MS);
      if (known.snapshot) return known.snapshot;
      void stream.watchPeer();
      // Not awaited, since the daemon may refuse the file before it has read all of it.
      pipeline(createReadStream(path), stream.writable("file")).catch((error: unknown) => stream.close(error));
      return (await stream.result<{ snapshot: Snapshot }>()).snapshot;
    });
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  private async send<M extends Method>(method: M, body: object, timeout: number): Promise<ReplyOf<M>> {
    try {
      return unwrap(
        (await this.connection.request(`${this.root}.${method}`, JSON.stringify(body), { timeout })).string(),
      );
    } catch (error) {
      if (problemOf(error).code !== "reply-too-large") throw error;
      return this.sendForParts(method, body, timeout);
    }
  }

  private async sendForParts<M extends Method>(method: M, body: object, maxWait: number): Promise<ReplyOf<M>> {
    const options = { maxWait, headers: headers() };
    options.headers.set(PARTS_HEADER, "any");
    const parts: Uint8Array[] = [];
    for await (const part of await this.connection.requestMany(`${this.root}.${method}`, JSON.stringify(body), options))
      if (parts.push(part.data) === Number(part.headers?.get(PARTS_HEADER) || 1))
        return unwrap(Buffer.concat(parts).toString());
    throw NatsError.errorForCode(ErrorCode.Timeout);
  }

  private explain(method: Method, error: unknown): unknown {
    if (error instanceof ProblemError || problemOf(error).code !== "unexpected") return error;
    const { code, permissionContext: denied } = error as NatsError;
    if (code === ErrorCode.MaxPayloadExceeded)
      return refusal(
        "request-too-large",
        `The request is over the bus's limit of ${this.connection.info?.max_payload} bytes`,
      );
    if (denied?.operation === "publish")
      return refusal("forbidden", `This user may not send ${method}`, "It takes the role admin.");
    if (denied)
      return refusal(
        "forbidden",
        `This user may not listen on ${denied.subject}`,
        "Set NATS_INBOX_PREFIX as `quorate daemon user add` printed it.",
      );
    const cause = code === ErrorCode.NoResponders ? "nothing is listening" : messageOf(error).toLowerCase();
    return unknownOutcome(
      "daemon-unreachable",
      `The daemon did not answer ${method}: ${cause}`,
      "See `quorate daemon logs`.",
    );
  }
}
