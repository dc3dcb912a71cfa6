// Requests to a driver in another process, whose answers are checked like any outside input.
import { ErrorCode, type NatsConnection } from "nats";
import { describeIssues, unwrap } from "../bus/wire.ts";
import { errnoOf, failure, messageOf, ProblemError, problemOf, unknownOutcome } from "../problem.ts";
import { DRIVER_AWAY, type DriverMethod, driverProtocol, driverSubject, type Reply, replyTo } from "./protocol.ts";

const REPLY_WITHIN_MS = 20_000;

export class Caller {
  constructor(
    readonly connection: NatsConnection,
    readonly name: string,
  ) {}

  async send(method: DriverMethod, body: object, timeout = REPLY_WITHIN_MS): Promise<unknown> {
    try {
      const options = { timeout, ...replyTo(this.name) };
      const reply = await this.connection.request(driverSubject(this.name, method), JSON.stringify(body), options);
      return unwrap(reply.string());
    } catch (error) {
      throw this.explain(method, error);
    }
  }

  checked<M extends DriverMethod>(method: M, reply: unknown): Reply<M> {
    const parsed = driverProtocol[method].reply.safeParse(reply);
    if (parsed.success) return parsed.data as Reply<M>;
    throw failure(
      "bad-driver",
      `The ${this.name} driver's answer to ${method} is wrong: ${describeIssues(parsed.error.issues)}`,
    );
  }

  explain(method: DriverMethod, error: unknown): ProblemError {
    const problem = problemOf(error);
    const away = (how: string): ProblemError =>
      unknownOutcome(DRIVER_AWAY, `The ${this.name} driver ${how}`, "`quorate driver list` shows its state.");
    if (errnoOf(error) === ErrorCode.NoResponders) return away("is not connected");
    if (errnoOf(error) === ErrorCode.Timeout) return away(`did not answer ${method}`);
    if (problem.code === "stream-broken") return away(`went away in the middle of ${method}`);
    if (problem.code !== "unexpected") return new ProblemError(problem);
    return failure("driver-failed", `The ${this.name} driver failed in ${method}: ${messageOf(error)}`);
  }
}
