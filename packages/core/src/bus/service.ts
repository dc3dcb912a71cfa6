import { randomUUID } from "node:crypto";
import {
  clientRoute,
  endpointOf,
  failure,
  isAnswerable,
  type Method,
  PARTS_HEADER,
  type Problem,
  problemOf,
  redacted,
  rootFor,
  StreamEnd,
  SUBJECT_ROOT,
  unknownOutcome,
} from "@quorate/sdk/internal";
import { headers, type Msg, type NatsConnection, type Subscription } from "nats";
import type { Logger } from "pino";
import type { Handlers, ServeStream } from "../api/handlers.ts";
import { Discovery } from "./discovery.ts";
import { REQUESTS } from "./permissions.ts";
import type { Recorder } from "./recorder.ts";
import { addressOf, requestOf } from "./request.ts";

const REMEMBER_FOR_MS = 5 * 60_000;

export const streamsOn =
  (connection: NatsConnection): ServeStream =>
  (id, inbound, work) => {
    const stream = new StreamEnd(connection, clientRoute(id, "daemon"), inbound);
    void stream.watchPeer();
    void stream.sendResult(work(stream)).finally(() => stream.close());
  };

/** Answers `quorate.v1.<noun>.<verb>`. Every request gets a JSON reply, also when it fails. */
export class Service {
  private readonly discovery: Discovery;
  private readonly subscriptions: readonly Subscription[];
  private readonly inFlight = new Set<Promise<void>>();
  /** Replies by user, request id and digest, for answering repeated requests. */
  private readonly replies = new Map<string, Promise<unknown>>();
  private closing = false;

  constructor(
    private readonly connection: NatsConnection,
    private readonly handlers: Partial<Handlers>,
    private readonly recorder: Recorder,
    private readonly log: Logger,
  ) {
    const callback = (error: unknown, message: Msg): void => {
      if (error || !isAnswerable(message)) return;
      const answering: Promise<void> = this.answer(message)
        .catch((err: unknown) => log.warn({ err, subject: message.subject }, "cannot answer"))
        .finally(() => this.inFlight.delete(answering));
      this.inFlight.add(answering);
    };
    this.discovery = new Discovery(connection);
    // No queue group: a stale subscription on a hung server would swallow half of the requests.
    this.subscriptions = [
      ...[SUBJECT_ROOT, rootFor("*")].flatMap((root) =>
        REQUESTS.map((rest) => connection.subscribe(`${root}.${rest}`, { callback })),
      ),
      ...this.discovery.subscriptions,
    ];
  }

  /** Takes no more requests, and resolves when those in progress are answered. */
  async close(): Promise<void> {
    this.closing = true;
    for (const subscription of this.subscriptions) subscription.unsubscribe();
    await Promise.all(this.inFlight);
  }

  private async answer(message: Msg): Promise<void> {
    const started = performance.now();
    let method: Method | undefined;
    let error: Problem | undefined;
    try {
      if (this.closing) throw unknownOutcome("daemon-unreachable", "The daemon is stopping");
      const address = addressOf(message);
      ({ method } = address);
      this.respond(message, redacted(await this.replyTo(method, address.user, message)));
    } catch (thrown) {
      error = redacted(problemOf(thrown));
      if (error.code === "unexpected") this.log.error({ err: thrown, subject: message.subject }, "a request failed");
      const fits = Buffer.byteLength(JSON.stringify(error)) < this.largestReply - 100;
      this.respond(message, {
        error: fits ? error : { ...error, message: error.message.slice(0, 1000), findings: undefined, hint: undefined },
      });
    } finally {
      if (method) this.discovery.count(method, performance.now() - started, error);
    }
  }

  /** A repeated request shares the first one's reply. A failure is not remembered, so the next repeat tries again. */
  private replyTo(method: Method, user: string | null, message: Msg): Promise<unknown> {
    const { request, origin } = requestOf(method, message);
    const handler = this.handlers[method];
    if (!handler) throw new Error(`No handler is bound for ${method}`);
    const sender = { id: randomUUID(), user, origin };
    const handle = (): Promise<unknown> =>
      this.recorder.record(method, request, sender, () => handler(request as never, sender));
    if (!origin) return handle();
    const key = `${user} ${origin.requestId} ${origin.requestDigest}`;
    const known = this.replies.get(key);
    if (known) return known;
    const reply = handle();
    const forget = (): boolean => this.replies.delete(key);
    this.replies.set(key, reply);
    reply.then(() => (endpointOf(method).once ? setTimeout(forget, REMEMBER_FOR_MS) : forget()), forget);
    return reply;
  }

  private get largestReply(): number {
    return this.connection.info?.max_payload ?? Number.POSITIVE_INFINITY;
  }

  private respond(message: Msg, reply: unknown): void {
    const bytes = Buffer.from(JSON.stringify(reply));
    if (bytes.length <= this.largestReply) return void message.respond(bytes);
    if (!message.headers?.has(PARTS_HEADER)) {
      const cause = `The reply has ${bytes.length} bytes, and the bus's limit is ${this.largestReply}`;
      throw failure("reply-too-large", cause, `Ask again with the header ${PARTS_HEADER}.`);
    }
    const size = Math.floor(this.largestReply / 2);
    const options = { headers: headers() };
    options.headers.set(PARTS_HEADER, String(Math.ceil(bytes.length / size)));
    for (let at = 0; at < bytes.length; at += size) message.respond(bytes.subarray(at, at + size), options);
  }
}
