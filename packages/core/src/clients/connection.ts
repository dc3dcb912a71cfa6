import type { X509Certificate } from "node:crypto";
import { Agent, type IncomingMessage, request } from "node:http";
import { isIP } from "node:net";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { connect, createSecureContext, type SecureContext } from "node:tls";
import { abortable, errnoOf, failure, messageOf, ProblemError, unknownOutcome, within } from "@quorate/sdk/internal";
import { type Fault, fault, type Reason } from "../cluster/conditions.ts";
import type { Identity } from "../pki/identity.ts";

export interface Request {
  readonly method: string;
  readonly path: string;
  readonly body?: string;
  readonly contentType?: string;
  readonly accept?: string;
  readonly withinMs?: number;
}

interface Response {
  readonly status: number;
  readonly body: string;
}

const DEFAULT_WITHIN_MS = 10_000;

const contexts = new WeakMap<Identity, SecureContext>();

/** Cached, since parsing the keys costs as much as a handshake. */
function contextOf(identity: Identity): SecureContext {
  // The CA may be an intermediate, whose root is not trusted.
  const context = contexts.get(identity) ?? createSecureContext({ ...identity, allowPartialTrustChain: true });
  contexts.set(identity, context);
  return context;
}

const readResponse = async (incoming: IncomingMessage): Promise<Response> => ({
  status: incoming.statusCode ?? 0,
  body: await text(incoming),
});

/** HTTP with mutual TLS over any stream. It is kept alive, since each dial may start a process on the machine. */
export class Connection {
  private readonly agent = new Agent({ keepAlive: true, maxSockets: 4 });
  /** The certificate that the server last presented. */
  certificate: X509Certificate | undefined;
  private closed = false;

  constructor(
    dial: (signal: AbortSignal) => Promise<Duplex>,
    identity: () => Promise<Identity>,
    private readonly timeoutScale = 1,
  ) {
    const open = async (signal: AbortSignal): Promise<Duplex> => {
      const who = await identity();
      const stream = await dial(signal);
      const socket = connect({
        host: who.host,
        servername: isIP(who.host) ? undefined : who.host,
        secureContext: contextOf(who),
        socket: stream,
      });
      socket.once("close", () => stream.destroy());
      try {
        await abortable(
          new Promise((resolve, reject) => socket.once("secureConnect", resolve).on("error", reject)),
          signal,
        );
        if (this.closed) throw new Error("the connection was closed");
        this.certificate = socket.getPeerX509Certificate();
        return socket;
      } catch (error) {
        socket.destroy();
        throw error;
      }
    };
    this.agent.createConnection = (_options, done): undefined => {
      within(DEFAULT_WITHIN_MS * timeoutScale, undefined, open).then(
        (socket) => done?.(null, socket),
        (error: Error) => done?.(error, undefined as never),
      );
    };
  }

  send(what: Request, parent: AbortSignal): Promise<Response> {
    const { answered, withTimeout } = this.start(what, parent);
    return withTimeout(answered.then(readResponse));
  }

  /** Streams the body of a 200 response. `withinMs` limits each wait for data, not the readResponse transfer. */
  async *stream(what: Request, parent: AbortSignal): AsyncGenerator<Buffer> {
    const { outgoing, answered, withTimeout } = this.start(what, parent);
    const incoming = await withTimeout(answered);
    try {
      if (incoming.statusCode !== 200)
        throw failure("http-error", errorMessageOf(await withTimeout(readResponse(incoming))));
      const chunks = incoming[Symbol.asyncIterator]();
      for (let next = await withTimeout(chunks.next()); !next.done; next = await withTimeout(chunks.next()))
        yield next.value;
    } finally {
      if (!incoming.readableEnded) outgoing.destroy();
    }
  }

  close(): void {
    this.closed = true;
    this.agent.destroy();
  }

  private start(
    { method, path, body, contentType, accept, withinMs = DEFAULT_WITHIN_MS }: Request,
    parent: AbortSignal,
  ) {
    const headers = {
      accept: accept ?? "application/json",
      ...(body !== undefined && { "content-type": contentType ?? "application/json" }),
    };
    const outgoing = request({ agent: this.agent, method, path, headers });
    const answered = new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.on("error", reject).on("response", resolve);
    });
    outgoing.end(body);
    const withTimeout = <T>(work: Promise<T>): Promise<T> =>
      within(withinMs * this.timeoutScale, parent, (signal) =>
        abortable(work, signal).catch((error: unknown) => {
          outgoing.destroy();
          parent.throwIfAborted();
          if (error instanceof ProblemError && error !== signal.reason) throw error;
          throw unknownOutcome(
            "no-answer",
            errnoOf(error) === "ECONNRESET" ? "the connection was closed" : messageOf(error),
          );
        }),
      );
    return { outgoing, answered, withTimeout };
  }
}

/** The `message` of a JSON error, as etcd and Kubernetes both send it, or else the body. */
export function errorMessageOf({ status, body }: Response): string {
  try {
    const { message = `HTTP ${status}`, details } = JSON.parse(body);
    const cause = details?.causes?.[0]?.message;
    return cause && !message.includes(cause) ? `${message} ${cause}` : message;
  } catch {
    return body.trim().slice(0, 300) || `HTTP ${status}`;
  }
}

/** Turns a failed request into a condition with the reason `usual`, unless OpenSSL reports an expired certificate. */
export function faultOf(error: unknown, usual: Reason): Fault {
  const message = messageOf(error);
  return fault(message.includes("certificate has expired") ? "CertificateExpired" : usual, message);
}
