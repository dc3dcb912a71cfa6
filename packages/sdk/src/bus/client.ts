import { randomUUID } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { connect, ErrorCode, type NatsConnection } from "nats";
import type { Command, ExecResult } from "../driver.ts";
import { errnoOf, messageOf, type Problem, ProblemError, refusal, unknownOutcome } from "../problem.ts";
import { abortable } from "../time.ts";
import { type Method, type ReplyOf, type RequestOf, subjectOf } from "./protocol.ts";
import { StreamEnd } from "./stream.ts";

export interface BusAddress {
  readonly url: string;
  readonly user: string;
  readonly password: string;
}

const REPLY_WITHIN_MS = 60_000;

function unwrap<Reply>(json: string): Reply {
  const reply = JSON.parse(json) as Reply & { error?: Problem };
  if (reply.error) throw new ProblemError(reply.error);
  return reply;
}

function copy(from: Readable, to: Writable | undefined): Promise<void> {
  if (to) from.pipe(to, { end: false });
  else from.resume();
  return finished(from);
}

export class Client {
  private constructor(readonly connection: NatsConnection) {}

  /** Rides out a restart of nats-server or of the daemon, and gives up after about ten seconds. */
  static async connect({ url, user, password }: BusAddress): Promise<Client> {
    const reconnect = { maxReconnectAttempts: 40, reconnectTimeWait: 200, reconnectJitter: 50 };
    return new Client(
      await connect({ servers: url, user, pass: password, timeout: 3000, resolve: false, ...reconnect }),
    );
  }

  async request<M extends Method>(method: M, request: RequestOf<M>, timeout = REPLY_WITHIN_MS): Promise<ReplyOf<M>> {
    const reply = await this.connection
      .request(subjectOf(method), JSON.stringify(request), { timeout })
      .catch((error: unknown) => {
        if (errnoOf(error) === ErrorCode.MaxPayloadExceeded) {
          throw refusal(
            "request-too-large",
            `The request is over the bus's limit of ${this.connection.info?.max_payload} bytes`,
          );
        }
        const cause =
          errnoOf(error) === ErrorCode.NoResponders ? "nothing is listening" : messageOf(error).toLowerCase();
        throw unknownOutcome(
          "daemon-unreachable",
          `The daemon did not answer ${method}: ${cause}`,
          "See `quorate daemon logs`.",
        );
      });
    return unwrap(reply.string());
  }

  /** Runs a command as root on a node's machine. Aborting, or this process's death, ends the command. */
  async exec(name: string, node: string, { argv, stdin, stdout, stderr }: Command): Promise<ExecResult> {
    const id = randomUUID();
    const stream = new StreamEnd(this.connection, id, "client", ["stdout", "stderr", "result"]);
    try {
      await this.request("machine.exec", { name, node, argv: [...argv], stream: id });
      void stream.watchPeer();
      const input = stream.writable("stdin");
      if (stdin) stdin.pipe(input);
      else input.end();
      const outputs = [copy(stream.readable("stdout"), stdout), copy(stream.readable("stderr"), stderr)];
      const [result] = await abortable(Promise.all([text(stream.readable("result")), ...outputs]), stream.signal);
      return unwrap(result);
    } finally {
      stdin?.unpipe();
      stream.close();
    }
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}
