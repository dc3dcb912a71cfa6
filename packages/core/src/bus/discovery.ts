// `$SRV.PING`, `INFO` and `STATS`, as in ADR-32 of nats-architecture-and-design. The client library's own service would
// answer on any subject, and so let a viewer publish with the daemon's rights.
import { randomBytes } from "node:crypto";
import { BUILD, endpointOf, isAnswerable, METHODS, type Method, type Problem, subjectOf } from "@quorate/sdk/internal";
import type { NatsConnection, Subscription } from "nats";

const NAME = "quorate";

const namesOf = (method: Method): object => ({ name: method.replace(".", "-"), subject: subjectOf(method) });

export class Discovery {
  readonly subscriptions: readonly Subscription[];
  private readonly started = new Date().toISOString();
  private readonly counts = new Map(
    METHODS.map((method) => [method, { requests: 0, errors: 0, lastError: "", nanoseconds: 0 }]),
  );

  constructor(connection: NatsConnection) {
    const identity = { name: NAME, id: randomBytes(11).toString("hex"), version: BUILD.version, metadata: {} };
    const verbs = { PING: () => ({}), INFO: () => this.info(), STATS: () => this.stats() };
    this.subscriptions = Object.entries(verbs).flatMap(([verb, fields]) =>
      ["", `.${NAME}`, `.${NAME}.${identity.id}`].map((scope) =>
        connection.subscribe(`$SRV.${verb}${scope}`, {
          callback(error, message): void {
            if (error || !isAnswerable(message)) return;
            message.respond(
              JSON.stringify({ type: `io.nats.micro.v1.${verb.toLowerCase()}_response`, ...identity, ...fields() }),
            );
          },
        }),
      ),
    );
  }

  /** Viewers can read the statistics, so only an error's code is kept. */
  count(method: Method, ms: number, error: Problem | undefined): void {
    const counts = this.counts.get(method);
    if (!counts) return;
    counts.requests++;
    counts.nanoseconds += Math.round(ms * 1e6);
    if (!error) return;
    counts.errors++;
    counts.lastError = error.code;
  }

  private info(): object {
    const endpoints = METHODS.map((method) => {
      const { summary, forViewers } = endpointOf(method);
      return { ...namesOf(method), metadata: { summary, role: forViewers ? "viewer" : "admin" } };
    });
    return { description: "Creates and operates highly available Kubernetes clusters", endpoints };
  }

  private stats(): object {
    const endpoints = [...this.counts].map(([method, { requests, errors, lastError, nanoseconds }]) => ({
      ...namesOf(method),
      num_requests: requests,
      num_errors: errors,
      last_error: lastError,
      processing_time: nanoseconds,
      average_processing_time: Math.round(nanoseconds / Math.max(1, requests)),
    }));
    return { started: this.started, endpoints };
  }
}
