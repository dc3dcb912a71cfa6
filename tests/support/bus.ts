// The bus as a script sees it: nats.js, the variables that the CLI prints, and nothing of Quorate's.
import { connect } from "nats";

export const connectWith = (env, more = {}) =>
  connect({
    servers: env.NATS_URL.split(","),
    user: env.NATS_USER,
    pass: env.NATS_PASSWORD,
    inboxPrefix: env.NATS_INBOX_PREFIX,
    reconnectTimeWait: 100,
    maxReconnectAttempts: -1,
    ...more,
  });

export const askOn = async (bus, method, body = {}) =>
  (
    await bus.request(
      `quorate.v1.${method}`,
      typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
      { timeout: 30_000 },
    )
  ).json();
