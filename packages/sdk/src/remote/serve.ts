import { ErrorCode, type Msg, type NatsConnection, type NatsError } from "nats";
import { type BusAddress, busFromEnvironment, connectBus } from "../bus/address.ts";
import { jsonOf } from "../bus/wire.ts";
import type { Driver } from "../driver.ts";
import { driverFolder, homeFolder } from "../internal/home.ts";
import { asDriver } from "../load.ts";
import { errnoOf, problemOf, refusal } from "../problem.ts";
import { Caller } from "./caller.ts";
import { driverSubject, isFromCaller } from "./protocol.ts";
import { DriverServer } from "./server.ts";

export interface ServeOptions {
  /** The default is that of `NATS_URL`, `NATS_USER` and the other variables that `quorate daemon user add` prints. */
  readonly bus?: BusAddress;
  /** The `folder` that the driver gets. The default is `drivers/NAME` in this machine's `QUORATE_HOME`. */
  readonly folder?: string;
}

export interface ServedDriver {
  /** Resolves after `close`, and rejects if the bus refuses the driver's login. It outlasts an outage of the bus. */
  readonly closed: Promise<void>;
  /** Cancels the calls under way, and leaves the machines as they are. */
  close(): Promise<void>;
}

/** Checks this user's NATS permissions with a ping that nobody answers, on the subjects that streams use. */
async function assertAllowed(connection: NatsConnection, name: string): Promise<void> {
  await connection.request(driverSubject(name, "stream.none.caller.ping")).catch((error: unknown) => {
    if (errnoOf(error) !== ErrorCode.PermissionsViolation) return;
    throw refusal(
      "forbidden",
      `This user may not serve the ${name} driver: it is denied ${(error as NatsError).permissionContext?.subject}`,
      `Use all the variables that \`quorate daemon user add ${name} --role driver\` prints.`,
    );
  });
}

/** Two processes under one name would both act on every call. */
async function assertAlone(connection: NatsConnection, name: string): Promise<void> {
  if (await new Caller(connection, name).send("describe", {}, 3000).catch(() => undefined))
    throw refusal("driver-running", `Another process serves the ${name} driver already`, "Stop that one first.");
}

/** Offers a driver to a daemon, over its bus. It resolves once the daemon can call it. */
export async function serveDriver<D extends Pick<Driver, "name" | "apiVersion">>(
  definition: D,
  options: ServeOptions = {},
): Promise<ServedDriver> {
  const driver = asDriver("The definition", definition);
  const { bus = busFromEnvironment(), folder = driverFolder(homeFolder(process.env), driver.name) } = options;
  const connection = await connectBus(bus, { name: `quorate driver ${driver.name}`, maxReconnectAttempts: -1 });
  try {
    await assertAllowed(connection, driver.name);
    await assertAlone(connection, driver.name);
  } catch (error) {
    await connection.close();
    throw error;
  }

  const server = new DriverServer(connection, driver, folder);
  const answer = async (message: Msg): Promise<void> => {
    const method = message.subject.split(".").at(-1) ?? "";
    const reply = await (async () => JSON.stringify(await server.answer(method, jsonOf(message))))().catch(
      (error: unknown) => JSON.stringify({ error: problemOf(error) }),
    );
    message.respond(reply);
  };
  const subscription = connection.subscribe(driverSubject(driver.name, "*"), {
    callback: (error, message) =>
      void (error || !isFromCaller(driver.name, message) || answer(message).catch(() => undefined)),
  });
  await connection.flush();
  return {
    closed: connection.closed().then(async (error) => {
      await server.cancelAll();
      if (error) throw refusal("unauthorized", `The bus has turned the ${driver.name} driver away: ${error.message}`);
    }),
    async close(): Promise<void> {
      if (!connection.isClosed()) subscription.unsubscribe();
      await server.cancelAll();
      await connection.close();
    },
  };
}
