// Creates a cluster with the `nats` package alone, and prints its kubeconfig.
//   eval "$(quorate daemon env)" && node plain.mjs demo > demo.kubeconfig
import { randomUUID } from "node:crypto";
import { connect } from "nats";

const { NATS_URL = "", NATS_USER, NATS_PASSWORD, NATS_CA, NATS_INBOX_PREFIX } = process.env;
const name = process.argv[2] ?? "demo";
const bus = await connect({
  servers: NATS_URL.split(","),
  user: NATS_USER,
  pass: NATS_PASSWORD,
  tls: NATS_CA ? { caFile: NATS_CA } : undefined,
  inboxPrefix: NATS_INBOX_PREFIX,
});

/** @param {string} method @param {object} request */
async function ask(method, request) {
  const reply = (await bus.request(`quorate.v1.${method}`, JSON.stringify(request), { timeout: 60_000 })).json();
  if (reply.error) throw new Error(reply.error.message);
  return reply;
}

try {
  // With the same id, this request could be sent again and would start nothing new.
  let { operation } = await ask("cluster.create", { requestId: randomUUID(), spec: { name, servers: 1 } });
  bus.subscribe(`quorate.v1.events.${name}.${operation.id}`, {
    callback(_error, message) {
      const { seq, step, message: text } = message.json();
      console.error(seq, step?.title ?? name, text);
    },
  });
  while (operation.state === "running")
    ({ operation } = await ask("operation.wait", { id: operation.id, timeoutMs: 30_000 }));
  if (operation.error) throw new Error(operation.error.message);
  console.log((await ask("cluster.kubeconfig", { name })).kubeconfig);
} finally {
  await bus.close();
}
