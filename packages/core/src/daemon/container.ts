import { join } from "node:path";
import { Container, type ServiceIdentifier } from "inversify";
import type { NatsConnection } from "nats";
import type { Logger } from "pino";
import { EventLog } from "../bus/event-log.ts";
import { findNatsServer, searchFolders } from "../bus/nats-binary.ts";
import { NatsServer } from "../bus/nats-server.ts";
import { Bundles } from "../host/bundles.ts";
import { Forwards } from "../machine/forwards.ts";
import { Commands } from "../operations/commands.ts";
import { type Drivers, Sessions } from "../operations/drivers.ts";
import { Queries } from "../operations/queries.ts";
import { Runner } from "../operations/runner.ts";
import { Vault } from "../operations/vault.ts";
import { Store } from "../store/store.ts";
import { readConfig } from "./config.ts";
import { LoadedDrivers } from "./drivers.ts";

export interface Bus {
  readonly server: NatsServer;
  readonly connection: NatsConnection;
}

export const BUS: ServiceIdentifier<Bus> = Symbol("bus");
export const DRIVERS: ServiceIdentifier<Drivers> = Symbol("drivers");
/** These two have no public constructor, which inversify wants of a class that names a service. */
export const STORE: ServiceIdentifier<Store> = Symbol("store");
export const EVENTS: ServiceIdentifier<EventLog> = Symbol("events");

async function startBus(home: string, log: Logger): Promise<Bus> {
  const { nats } = await readConfig(home);
  const search = {
    setting: nats?.server,
    mirror: nats?.mirror,
    folders: searchFolders(process.env.PATH),
    downloads: join(home, "bin"),
  };
  return NatsServer.start(await findNatsServer(search, log), home, log);
}

/** The one place that says which part gets which. */
export function compose(home: string, driverFolder: URL, log: Logger): Container {
  const container = new Container({ defaultScope: "Singleton" });
  container.bind(BUS).toResolvedValue(() => startBus(home, log));
  container.bind(STORE).toResolvedValue(() => Store.open(join(home, "clusters")));
  container.bind(DRIVERS).toResolvedValue(() => new LoadedDrivers(driverFolder, home));
  container.bind(EVENTS).toResolvedValue(({ connection }: Bus) => EventLog.open(connection, log), [BUS]);
  container.bind(Vault).toResolvedValue(() => new Vault());
  container
    .bind(Bundles)
    .toResolvedValue(() => new Bundles(join(home, "bundles"), async () => (await readConfig(home)).bundles ?? {}));
  container.bind(Sessions).toResolvedValue((...parts: [Drivers, Vault]) => new Sessions(...parts), [DRIVERS, Vault]);
  container
    .bind(Forwards)
    .toResolvedValue((sessions: Sessions) => new Forwards((record) => sessions.open(record)), [Sessions]);
  container.bind(Queries).toResolvedValue((...parts: [Store, Sessions]) => new Queries(...parts), [STORE, Sessions]);
  container
    .bind(Runner)
    .toResolvedValue(
      (...parts: [Store, Sessions, EventLog, Forwards, Bundles]) => new Runner(...parts),
      [STORE, Sessions, EVENTS, Forwards, Bundles],
    );
  container
    .bind(Commands)
    .toResolvedValue(
      (...parts: [Store, Drivers, Sessions, Runner]) => new Commands(...parts),
      [STORE, DRIVERS, Sessions, Runner],
    );
  return container;
}
