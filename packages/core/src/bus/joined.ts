import {
  type BusAddress,
  connectBus,
  type DaemonStatus,
  homeFiles,
  refusal,
  rootFor,
  subjectOf,
  writeDocument,
} from "@quorate/sdk/internal";
import { createInbox } from "nats";
import { LOCAL_USER } from "../engine/sender.ts";
import { type Bus, DAEMON_CONNECTION } from "./bus.ts";
import { whyNotNats } from "./nats-version.ts";

/** Connects to a NATS cluster that someone else runs. The local CLI then uses the daemon's own credentials. */
export async function joinCluster(address: BusAddress, home: string): Promise<Bus> {
  const connection = await connectBus(address, DAEMON_CONNECTION);
  const fault = whyNotNats(connection.info?.version ?? "");
  if (fault) {
    const server = connection.getServer();
    await connection.close();
    throw refusal(
      "no-nats-server",
      `Cannot use the nats-server at ${server}: ${fault}`,
      "Upgrade the cluster that `nats.join` names.",
    );
  }
  // A daemon answers only on a client's inbox.
  const asClient = { timeout: 5000, noMux: true, reply: createInbox() };
  const reply = await connection.request(subjectOf("daemon.status"), "{}", asClient).catch(() => undefined);
  if (reply) {
    const { pid, home: other } = reply.json<DaemonStatus>();
    throw refusal(
      "daemon-running",
      `Another daemon answers on ${address.url}, with pid ${pid} and the home ${other}`,
      "Give each daemon a NATS account of its own. To use that one, set QUORATE_URL.",
    );
  }
  await writeDocument(homeFiles(home).address, { ...address, subjectRoot: rootFor(LOCAL_USER), joined: true });
  return { connection, address, pid: null, stop: () => connection.close() };
}
