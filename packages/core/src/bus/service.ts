import {
  formatPath,
  isAnswerable,
  type Method,
  nearest,
  problemOf,
  protocol,
  type ReplyOf,
  type RequestOf,
  refusal,
  SUBJECT_ROOT,
  unknownOutcome,
} from "@quorate/sdk/internal";
import type { Msg, NatsConnection, Subscription } from "nats";
import type { Logger } from "pino";
import { redacted } from "../operations/events.ts";

export type Handlers = { readonly [M in Method]: (request: RequestOf<M>) => ReplyOf<M> | Promise<ReplyOf<M>> };

function parseRequest(method: Method, message: Msg): unknown {
  let json: unknown;
  try {
    json = message.data.length === 0 ? {} : message.json();
  } catch {
    throw refusal("bad-request", `The request to ${method} is not JSON`);
  }
  const parsed = protocol[method].request.safeParse(json);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    ({ path, message }) => `${path.length > 0 ? `${formatPath(path)}: ` : ""}${message}`,
  );
  const hint = parsed.error.issues
    .map((issue) => (issue.code === "custom" ? issue.params?.hint : undefined))
    .find(Boolean);
  throw refusal("bad-request", faults.slice(0, 10).join("; "), hint);
}

function methodOf({ subject }: Msg): Method {
  const method = subject.slice(SUBJECT_ROOT.length + 1);
  if (Object.hasOwn(protocol, method)) return method as Method;
  const near = nearest(method, Object.keys(protocol));
  throw refusal(
    "unknown-method",
    `The daemon does not answer ${subject}`,
    near && `Did you mean ${SUBJECT_ROOT}.${near}?`,
  );
}

/** Answers `quorate.v1.<noun>.<verb>`, with JSON and whatever happens. */
export class Service {
  private readonly subscription: Subscription;
  private readonly inFlight = new Set<Promise<void>>();
  private closing = false;

  constructor(
    connection: NatsConnection,
    private readonly handlers: Handlers,
    private readonly log: Logger,
  ) {
    this.subscription = connection.subscribe(`${SUBJECT_ROOT}.*.*`, {
      callback: (error, message) => {
        if (error || !isAnswerable(message)) return;
        const answering: Promise<void> = this.answer(message).finally(() => this.inFlight.delete(answering));
        this.inFlight.add(answering);
      },
    });
  }

  /** Takes no more requests, and settles when those under way are answered. */
  async close(): Promise<void> {
    this.closing = true;
    this.subscription.unsubscribe();
    await Promise.all(this.inFlight);
  }

  private async answer(message: Msg): Promise<void> {
    const respond = (reply: unknown): void => void message.respond(JSON.stringify(reply));
    try {
      if (this.closing) throw unknownOutcome("daemon-unreachable", "The daemon is stopping");
      const method = methodOf(message);
      respond(await this.handlers[method](parseRequest(method, message) as never));
    } catch (thrown) {
      const error = redacted(problemOf(thrown));
      if (error.code === "unexpected") this.log.error({ err: thrown, subject: message.subject }, "a request failed");
      try {
        respond({ error });
      } catch (unsent) {
        this.log.warn({ err: unsent, subject: message.subject }, "cannot answer");
      }
    }
  }
}
