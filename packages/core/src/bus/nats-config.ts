import { randomBytes } from "node:crypto";
import { type BusAddress, LOOPBACK, SUBJECT_ROOT } from "@quorate/sdk/internal";

export const newPassword = (): string => randomBytes(24).toString("hex");

export const DAEMON_USER = "daemon";
/** Apart from the clients' inboxes, so that they cannot read JetStream's answers. */
export const DAEMON_INBOX = "_DAEMON";

/** nats-server's configuration, of which JSON is a subset. Only the daemon may use JetStream or publish events. */
export function natsConfig(port: number, storeFolder: string, daemonPassword: string, client: BusAddress): string {
  const permissions = {
    publish: { allow: [`${SUBJECT_ROOT}.>`], deny: [`${SUBJECT_ROOT}.events.>`] },
    subscribe: { allow: ["_INBOX.>", `${SUBJECT_ROOT}.events.>`, `${SUBJECT_ROOT}.stream.>`] },
    allow_responses: { max: 1, expires: "1h" },
  };
  const users = [
    { user: DAEMON_USER, password: daemonPassword },
    { user: client.user, password: client.password, permissions },
  ];
  const jetstream = { store_dir: storeFolder, max_memory_store: 0 };
  return JSON.stringify(
    { listen: `${LOOPBACK}:${port}`, max_payload: 8 * 2 ** 20, logtime: false, jetstream, authorization: { users } },
    null,
    2,
  );
}
