import { PassThrough, type Readable, Writable } from "node:stream";
import { ErrorCode, headers, type Msg, type NatsConnection, type Subscription } from "nats";
import { errnoOf, unknownOutcome } from "../problem.ts";
import { abortable, sleep } from "../time.ts";
import { SUBJECT_ROOT } from "./protocol.ts";

export type Side = "client" | "daemon";

const CHUNK_BYTES = 256 * 1024;
const SEQUENCE_HEADER = "Quorate-Seq";
const ACK_WITHIN_MS = 5000;
const PING = "ping";
const PING_EVERY_MS = 1000;
const GONE_AFTER_MISSES = 4;

interface Inbound {
  readonly stream: PassThrough;
  seq: number;
  /** Settles when the reader has room for more. */
  taken: Promise<unknown>;
}

/**
 * One end of a set of byte channels between a client and the daemon. Each chunk is a request on
 * `quorate.v1.stream.<id>.<receiving side>.<channel>`, answered once the reader has room. An unanswered chunk is
 * sent again under the same number, and an empty one ends the channel. Each end pings the other to learn of its death.
 */
export class StreamEnd {
  private readonly life = new AbortController();
  private readonly inbound = new Map<string, Inbound>();
  private readonly subscription: Subscription;
  private readonly peer: Side;

  constructor(
    private readonly connection: NatsConnection,
    private readonly id: string,
    side: Side,
    channels: readonly string[],
  ) {
    this.peer = side === "client" ? "daemon" : "client";
    for (const channel of channels)
      this.inbound.set(channel, { stream: new PassThrough(), seq: 0, taken: Promise.resolve() });
    this.subscription = connection.subscribe(this.subject(side, "*"), {
      callback: (error, message) => void (error ? this.close(error) : this.receive(message).catch(() => undefined)),
    });
  }

  /** Aborts when the other end is gone, or this one is closed. */
  get signal(): AbortSignal {
    return this.life.signal;
  }

  /** Call once the other end exists. */
  async watchPeer(): Promise<void> {
    for (let misses = 0; misses < GONE_AFTER_MISSES && !this.signal.aborted; ) {
      await sleep(PING_EVERY_MS, this.signal).catch(() => undefined);
      const answer = this.connection.request(this.subject(this.peer, PING), undefined, { timeout: ACK_WITHIN_MS });
      // A peer that is subscribed but silent may only be suspended, or blocked on its terminal.
      misses = await abortable(answer, this.signal).then(
        () => 0,
        (error: unknown) =>
          errnoOf(error) === ErrorCode.NoResponders || this.connection.isClosed() ? misses + 1 : misses,
      );
    }
    this.close(unknownOutcome("stream-broken", `The ${this.peer} went away in the middle of the stream`));
  }

  readable(channel: string): Readable {
    const inbound = this.inbound.get(channel);
    if (!inbound) throw new RangeError(`No channel "${channel}" was declared`);
    return inbound.stream;
  }

  writable(channel: string): Writable {
    let seq = 0;
    const sendAll = async (data: Buffer): Promise<void> => {
      for (let at = 0; at < data.length; at += CHUNK_BYTES)
        await this.send(channel, ++seq, data.subarray(at, at + CHUNK_BYTES));
    };
    return new Writable({
      highWaterMark: CHUNK_BYTES,
      writev: (chunks, done) => void sendAll(Buffer.concat(chunks.map(({ chunk }) => chunk))).then(() => done(), done),
      final: (done) => void this.send(channel, ++seq, Buffer.alloc(0)).then(() => done(), done),
    }).on("error", (error) => this.close(error));
  }

  close(reason?: unknown): void {
    this.life.abort(reason);
    if (!this.connection.isClosed()) this.subscription.unsubscribe();
  }

  private subject(to: Side, channel: string): string {
    return `${SUBJECT_ROOT}.stream.${this.id}.${to}.${channel}`;
  }

  private async send(channel: string, seq: number, chunk: Buffer): Promise<void> {
    const options = { timeout: ACK_WITHIN_MS, headers: headers() };
    options.headers.set(SEQUENCE_HEADER, String(seq));
    for (;;) {
      this.signal.throwIfAborted();
      const acknowledged = this.connection.request(this.subject(this.peer, channel), chunk, options);
      if (await abortable(acknowledged, this.signal).catch(() => undefined)) return;
      await sleep(100, this.signal);
    }
  }

  private async receive(message: Msg): Promise<void> {
    const inbound = this.inbound.get(message.subject.split(".").at(-1) ?? "");
    if (inbound && Number(message.headers?.get(SEQUENCE_HEADER)) === inbound.seq + 1) {
      inbound.seq++;
      if (message.data.length === 0) inbound.stream.end();
      else inbound.taken = new Promise((resolve) => inbound.stream.write(message.data, resolve));
    }
    await inbound?.taken;
    if (this.peer === "daemon" || isAnswerable(message)) message.respond();
  }
}

/** Answering on any other subject would lend a client the daemon's rights. */
export const isAnswerable = ({ reply }: Pick<Msg, "reply">): boolean => reply?.startsWith("_INBOX") ?? false;
