import { Agent, type ClientRequest, request } from "node:http";
import { isIP } from "node:net";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { connect } from "node:tls";
import { abortable, errnoOf, messageOf, ProblemError, unknownOutcome, within } from "@quorate/sdk/internal";

export interface Identity {
  /** The name that the server's certificate must carry. */
  readonly host: string;
  readonly ca: string;
  readonly cert: string;
  readonly key: string;
}

export interface Request {
  readonly method: string;
  readonly path: string;
  readonly body?: string;
  readonly contentType?: string;
  readonly withinMs?: number;
}

export interface Response {
  readonly status: number;
  readonly body: string;
}

const DEFAULT_WITHIN_MS = 10_000;

/** Mutual TLS and HTTP over any stream, kept open, since a new one may cost a process on the machine. */
export class Link {
  private readonly agent = new Agent({ keepAlive: true, maxSockets: 4 });
  private closed = false;

  constructor(
    dial: (signal: AbortSignal) => Promise<Duplex>,
    identity: () => Promise<Identity>,
    private readonly patience = 1,
  ) {
    const open = async (signal: AbortSignal): Promise<Duplex> => {
      const who = await identity();
      const stream = await dial(signal);
      const socket = connect({ ...who, socket: stream, servername: isIP(who.host) ? undefined : who.host });
      socket.once("close", () => stream.destroy());
      try {
        await abortable(
          new Promise((resolve, reject) => socket.once("secureConnect", resolve).on("error", reject)),
          signal,
        );
        if (this.closed) throw new Error("the link was closed");
        return socket;
      } catch (error) {
        socket.destroy();
        throw error;
      }
    };
    this.agent.createConnection = (_options, done): undefined => {
      within(DEFAULT_WITHIN_MS * patience, undefined, open).then(
        (socket) => done?.(null, socket),
        (error: Error) => done?.(error, undefined as never),
      );
    };
  }

  send(what: Request, parent: AbortSignal): Promise<Response> {
    return within((what.withinMs ?? DEFAULT_WITHIN_MS) * this.patience, parent, async (signal) => {
      const headers = {
        accept: "application/json",
        ...(what.body !== undefined && { "content-type": what.contentType ?? "application/json" }),
      };
      const outgoing: ClientRequest = request({ agent: this.agent, method: what.method, path: what.path, headers });
      const answered = new Promise<Response>((resolve, reject) => {
        outgoing.on("error", reject).on("response", (incoming) => {
          text(incoming).then((body) => resolve({ status: incoming.statusCode ?? 0, body }), reject);
        });
      });
      outgoing.end(what.body);
      try {
        return await abortable(answered, signal);
      } catch (error) {
        outgoing.destroy();
        parent.throwIfAborted();
        if (error instanceof ProblemError && error !== signal.reason) throw error;
        throw unknownOutcome(
          "no-answer",
          errnoOf(error) === "ECONNRESET" ? "the connection was closed" : messageOf(error),
        );
      }
    });
  }

  close(): void {
    this.closed = true;
    this.agent.destroy();
  }
}

/** The `message` of a JSON error, as etcd and Kubernetes both send it, or else the body. */
export function complaintOf({ status, body }: Response): string {
  try {
    const { message = `HTTP ${status}`, details } = JSON.parse(body);
    const cause = details?.causes?.[0]?.message;
    return cause && !message.includes(cause) ? `${message} ${cause}` : message;
  } catch {
    return body.trim().slice(0, 300) || `HTTP ${status}`;
  }
}
