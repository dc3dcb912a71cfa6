// The bus as a script sees it: nats.js, the variables that the CLI prints, and nothing of Quorate's.
import { connect } from "nats";
import { onTestFinished } from "vitest";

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

export async function connectForTest(env, more) {
  const bus = await connectWith(env, more);
  onTestFinished(() => bus.close());
  return bus;
}

/** Everything that arrives on the subject from now on. */
export async function listen(bus, subject) {
  const heard = [];
  bus.subscribe(subject, { callback: (error, message) => heard.push(error ?? message) });
  await bus.flush();
  return heard;
}

/** With no engine, a create is refused at once. That makes an operation and two events, and no machine. */
export function withoutEngine(user) {
  user.env.DOCKER_HOST = `unix://${user.folder}/absent.sock`;
  return user;
}

export async function refusedCreate(bus, name) {
  const { operation } = await askOn(bus, "cluster.create", { spec: { name } });
  return (await askOn(bus, "operation.wait", { id: operation.id })).operation;
}
