import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { PassThrough, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { ErrorCode, headers, type Msg, type NatsConnection, type RequestOptions, type Subscription } from "nats";
import { errnoOf, failure, problemOf, unknownOutcome } from "../problem.ts";
import { abortable, sleep } from "../time.ts";
import { SUBJECT_ROOT } from "./subjects.ts";
import { isAnswerable, unwrap } from "./wire.ts";

/** The subjects of a stream and the rules for its peer, as seen from one end. */
export interface Route {
  readonly root: string;
  /** This end receives on `<root>.<own>.*`, and sends to `<root>.<peer>.*`. */
  readonly own: string;
  readonly peer: string;
  /** Checks the reply subject, so that the peer cannot make this end publish where the peer itself may not. */
  mayAnswer(message: Msg): boolean;
  /** How long a subscribed peer may leave pings unanswered. The default is no limit. */
  readonly maxSilenceMs?: number;
  /** Chooses the reply subject, for a peer that may not publish to this end's inbox. */
  readonly replyTo?: () => Pick<RequestOptions, "noMux" | "reply">;
}

/** There is no limit on silence here: a client may just be suspended, or blocked on its terminal. */
export const clientRoute = (id: string, own: "client" | "daemon"): Route => ({
  root: `${SUBJECT_ROOT}.stream.${id}`,
  own,
  peer: own === "client" ? "daemon" : "client",
  mayAnswer: own === "daemon" ? isAnswerable : () => true,
});

const CHUNK_BYTES = 256 * 1024;
const SEQUENCE_HEADER = "Quorate-Seq";
const ACK_WITHIN_MS = 5000;
const PING = "ping";
const PING_EVERY_MS = 1000;
const GONE_AFTER_NO_RESPONDERS = 4;
const LARGEST_RESULT_BYTES = 64 * 2 ** 20;

interface Inbound {
  readonly stream: PassThrough;
  lastSeq: number;
  /** Settles when the reader has room for more. */
  drained: Promise<unknown>;
}

/**
 * One end of a set of byte channels. Each chunk is a request on `<root>.<receiving side>.<channel>`, answered once the
 * reader has room. An unanswered chunk is sent again under the same number, and an empty one ends the channel. Each end
 * pings the other to detect that it has died.
 */
export class StreamEnd {
  private readonly aborter = new AbortController();
  private readonly inbound = new Map<string, Inbound>();
  private readonly subscription: Subscription;

  constructor(
    private readonly connection: NatsConnection,
    private readonly route: Route,
    channels: readonly string[],
  ) {
    setMaxListeners(0, this.signal);
    for (const channel of channels)
      this.inbound.set(channel, { stream: new PassThrough(), lastSeq: 0, drained: Promise.resolve() });
    this.subscription = connection.subscribe(`${route.root}.${route.own}.*`, {
      callback: (error, message) => void (error ? this.close(error) : this.receive(message).catch(() => undefined)),
    });
  }

  /** Aborts when the other end is gone, or this one is closed. */
  get signal(): AbortSignal {
    return this.aborter.signal;
  }

  /** Pings the peer, and closes the stream when it is gone. Call this only after the peer has subscribed. */
  async watchPeer(): Promise<void> {
    const { maxSilenceMs = Number.POSITIVE_INFINITY, peer } = this.route;
    let [noResponders, timeouts] = [0, 0];
    while (noResponders < GONE_AFTER_NO_RESPONDERS && timeouts * ACK_WITHIN_MS < maxSilenceMs) {
      try {
        await sleep(PING_EVERY_MS, this.signal);
        await this.request(PING);
        noResponders = timeouts = 0;
      } catch (error) {
        if (this.signal.aborted) return;
        if (errnoOf(error) === ErrorCode.NoResponders || this.connection.isClosed()) noResponders++;
        else timeouts++;
      }
    }
    this.close(unknownOutcome("stream-broken", `The ${peer} went away in the middle of the stream`));
  }

  readable(channel: string): PassThrough {
    const inbound = this.inbound.get(channel);
    if (!inbound) throw new RangeError(`No channel "${channel}" was declared`);
    return inbound.stream;
  }

  writable(channel: string): Writable {
    let seq = 0;
    // A NATS server's max_payload may be below the default of 1 MB.
    const chunkBytes = Math.min(CHUNK_BYTES, Math.floor((this.connection.info?.max_payload ?? 2 * CHUNK_BYTES) / 2));
    const sendAll = async (data: Buffer): Promise<void> => {
      for (let at = 0; at < data.length; at += chunkBytes)
        await this.send(channel, ++seq, data.subarray(at, at + chunkBytes));
    };
    return new Writable({
      highWaterMark: CHUNK_BYTES,
      writev: (chunks, done) => void sendAll(Buffer.concat(chunks.map(({ chunk }) => chunk))).then(() => done(), done),
      final: (done) => void this.send(channel, ++seq, Buffer.alloc(0)).then(() => done(), done),
    }).on("error", (error) => this.close(error));
  }

  /** Ends the channels, and waits until the other end has acknowledged that, or is gone. */
  async end(...channels: readonly Writable[]): Promise<void> {
    const acknowledged = Promise.all(channels.map((channel) => finished(channel.end())));
    await abortable(acknowledged, this.signal).catch(() => undefined);
  }

  /** Sends the outcome of some work, or its error, as the JSON on the channel `result`. */
  async sendResult(work: Promise<unknown>): Promise<void> {
    const json = await work
      .then((result) => JSON.stringify(result ?? {}))
      .catch((error: unknown) => JSON.stringify({ error: problemOf(error) }));
    const result = this.writable("result");
    result.write(json);
    await this.end(result);
  }

  /** Reads what the other end passed to `sendResult`, and throws if that was an error. */
  async result<T>(): Promise<T> {
    const read = async (): Promise<string> => {
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of this.readable("result")) {
        size += chunk.length;
        if (size > LARGEST_RESULT_BYTES)
          throw failure("bad-reply", `The ${this.route.peer} sent a result of over 64 MiB`);
        chunks.push(chunk);
      }
      return Buffer.concat(chunks).toString();
    };
    return unwrap(await abortable(read(), this.signal));
  }

  close(reason?: unknown): void {
    this.aborter.abort(reason);
    if (!this.connection.isClosed()) this.subscription.unsubscribe();
  }

  private request(channel: string, chunk?: Buffer, seq?: number): Promise<unknown> {
    const options = {
      timeout: ACK_WITHIN_MS,
      headers: seq === undefined ? undefined : headers(),
      ...this.route.replyTo?.(),
    };
    options.headers?.set(SEQUENCE_HEADER, String(seq));
    const subject = `${this.route.root}.${this.route.peer}.${channel}`;
    return abortable(this.connection.request(subject, chunk, options), this.signal);
  }

  private async send(channel: string, seq: number, chunk: Buffer): Promise<void> {
    for (;;) {
      this.signal.throwIfAborted();
      if (await this.request(channel, chunk, seq).catch(() => undefined)) return;
      await sleep(100, this.signal);
    }
  }

  private async receive(message: Msg): Promise<void> {
    const channel = message.subject.split(".").at(-1) ?? "";
    // A ping has no channel, and a repeated chunk has an old number. Both are only acknowledged.
    const inbound = this.inbound.get(channel);
    const seq = Number(message.headers?.get(SEQUENCE_HEADER));
    if (inbound && !(seq >= 1 && seq <= inbound.lastSeq + 1)) {
      const cause = `The ${this.route.peer} sent ${SEQUENCE_HEADER} ${seq} on ${channel}, where ${inbound.lastSeq + 1} was due`;
      return this.close(failure("bad-stream", cause));
    }
    if (inbound && seq === inbound.lastSeq + 1 && !inbound.stream.writableEnded) {
      // The last chunk is still unread, so drop this one. A sender that does not wait could otherwise fill our memory.
      if (inbound.stream.writableLength > 0) return;
      inbound.lastSeq++;
      if (message.data.length === 0) inbound.stream.end();
      else inbound.drained = new Promise((resolve) => inbound.stream.write(message.data, resolve));
    }
    await inbound?.drained;
    if (this.route.mayAnswer(message)) message.respond();
  }
}

/** Opens the client's end of a new stream, and closes it when `work` has finished. */
export async function withStream<T>(
  connection: NatsConnection,
  inbound: readonly string[],
  work: (stream: StreamEnd, id: string) => Promise<T>,
): Promise<T> {
  const id = randomUUID();
  const stream = new StreamEnd(connection, clientRoute(id, "client"), inbound);
  return work(stream, id).finally(() => stream.close());
}
