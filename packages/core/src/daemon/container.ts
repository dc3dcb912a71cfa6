import { join } from "node:path";
import { type Config, readConfig } from "@quorate/sdk/internal";
import { Container, type ServiceIdentifier } from "inversify";
import type { Logger } from "pino";
import { Queries } from "../api/queries.ts";
import type { Account, Bus } from "../bus/bus.ts";
import { EventLog } from "../bus/event-log.ts";
import { EventStream } from "../bus/event-stream.ts";
import { joinCluster } from "../bus/joined.ts";
import { findNatsServer, searchFolders } from "../bus/nats-binary.ts";
import { NatsServer } from "../bus/nats-server.ts";
import { readAccounts, Users } from "../bus/users.ts";
import { Forwards } from "../endpoint/forwards.ts";
import { Commands } from "../engine/engine.ts";
import { Pace } from "../engine/pace.ts";
import { Previews } from "../engine/previews.ts";
import { Runner } from "../engine/runner.ts";
import { Monitor } from "../monitor/monitor.ts";
import { Bundles } from "../node/bundles.ts";
import { SecretCache } from "../session/secret-cache.ts";
import { type Drivers, Sessions } from "../session/sessions.ts";
import { Snapshots } from "../snapshots/snapshots.ts";
import { AppliedStore } from "../store/applied.ts";
import { History } from "../store/history.ts";
import { Store } from "../store/store.ts";
import { KnownDrivers } from "./drivers.ts";
import { PlugIns } from "./plug-ins.ts";

export const BUS: ServiceIdentifier<Bus> = Symbol("bus");
const CONFIG: ServiceIdentifier<Config> = Symbol("config");
const ACCOUNTS: ServiceIdentifier<Account[]> = Symbol("accounts");
/** These have no public constructor, which inversify wants of a class that names a service. */
export const STORE: ServiceIdentifier<Store> = Symbol("store");
export const EVENTS: ServiceIdentifier<EventLog> = Symbol("events");
const HISTORY: ServiceIdentifier<History> = Symbol("history");

async function startBus(home: string, { nats }: Config, accounts: readonly Account[], log: Logger): Promise<Bus> {
  if (nats?.join) return joinCluster(nats.join, home);
  const search = {
    setting: nats?.server,
    mirror: nats?.mirror,
    folders: searchFolders(process.env.PATH),
    downloads: join(home, "bin"),
  };
  return NatsServer.start(await findNatsServer(search, log), home, nats, accounts, log);
}

/** The one place that says which part gets which. `entry` is the daemon's own file, beside which the others lie. */
export function compose(home: string, entry: URL, log: Logger): Container {
  const container = new Container({ defaultScope: "Singleton" });
  container.bind(CONFIG).toResolvedValue(() => readConfig(home));
  container.bind(ACCOUNTS).toResolvedValue(() => readAccounts(home, log));
  container
    .bind(BUS)
    .toResolvedValue((...parts: [Config, Account[]]) => startBus(home, ...parts, log), [CONFIG, ACCOUNTS]);
  container.bind(Users).toResolvedValue((...parts: [Bus, Account[]]) => new Users(home, ...parts), [BUS, ACCOUNTS]);
  container.bind(STORE).toResolvedValue(() => Store.open(join(home, "clusters")));
  container.bind(HISTORY).toResolvedValue(() => History.open(join(home, "operations.json"), log));
  container
    .bind(PlugIns)
    .toResolvedValue((bus: Bus) => new PlugIns(new URL("driver-host.js", entry), home, bus, log), [BUS]);
  container
    .bind(KnownDrivers)
    .toResolvedValue(
      ({ connection }: Bus, ...parts: [Users, PlugIns]) =>
        new KnownDrivers(new URL("drivers/", entry), home, connection, ...parts),
      [BUS, Users, PlugIns],
    );
  container
    .bind(EVENTS)
    .toResolvedValue(
      async ({ connection }: Bus, config: Config) =>
        EventLog.open(await EventStream.open(connection, config, log), join(home, "events.json"), log),
      [BUS, CONFIG],
    );
  container.bind(Pace).toResolvedValue(() => new Pace());
  container.bind(SecretCache).toResolvedValue(() => new SecretCache());
  container
    .bind(Bundles)
    .toResolvedValue(() => new Bundles(join(home, "bundles"), async () => (await readConfig(home)).bundles ?? {}));
  container
    .bind(Sessions)
    .toResolvedValue(
      (...parts: [Drivers, SecretCache]) => new Sessions(...parts, new AppliedStore(join(home, "applied"))),
      [KnownDrivers, SecretCache],
    );
  container
    .bind(Forwards)
    .toResolvedValue((sessions: Sessions) => new Forwards((record) => sessions.open(record)), [Sessions]);
  container
    .bind(Snapshots)
    .toResolvedValue(
      (...parts: [Store, Sessions]) => new Snapshots(join(home, "snapshots"), ...parts),
      [STORE, Sessions],
    );
  container
    .bind(Runner)
    .toResolvedValue(
      (...parts: [Store, History, Sessions, EventLog, Forwards, Bundles, Snapshots, Pace]) => new Runner(...parts),
      [STORE, HISTORY, Sessions, EVENTS, Forwards, Bundles, Snapshots, Pace],
    );
  container
    .bind(Previews)
    .toResolvedValue(
      (...parts: [Store, Drivers, Sessions, Runner, Snapshots]) => new Previews(...parts),
      [STORE, KnownDrivers, Sessions, Runner, Snapshots],
    );
  container
    .bind(Commands)
    .toResolvedValue(
      (...parts: [Store, Sessions, Runner, Previews, Pace]) => new Commands(...parts),
      [STORE, Sessions, Runner, Previews, Pace],
    );
  container.bind(Monitor).toResolvedValue(
    (store: Store, sessions: Sessions, events: EventLog, snapshots: Snapshots, history: History, commands: Commands) =>
      new Monitor({
        store,
        sessions,
        events,
        snapshots,
        repairs: {
          history: () => history.operations,
          start: (request) => commands.run("repair", request),
        },
        renew: (request) => commands.run("renew", request),
        complain: (cluster, err) => log.error({ err, cluster }, "cannot watch"),
      }),
    [STORE, Sessions, EVENTS, Snapshots, HISTORY, Commands],
  );
  container
    .bind(Queries)
    .toResolvedValue((...parts: [Store, Sessions, Monitor]) => new Queries(...parts), [STORE, Sessions, Monitor]);
  return container;
}
