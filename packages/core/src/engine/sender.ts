import type { Origin } from "../cluster/record.ts";

/** The daemon's user on the bus, and in the history for what the daemon does by itself. */
export const DAEMON_USER = "daemon";
/** The administrator whose password is in QUORATE_HOME. */
export const LOCAL_USER = "client";

/** Who has sent a request. */
export interface Sender {
  /** The id of the request's entry in the history, and of the operation that it starts. */
  readonly id: string;
  /** Whom NATS authenticated. Null on a joined NATS cluster that does not say. */
  readonly user: string | null;
  readonly origin?: Origin;
}
