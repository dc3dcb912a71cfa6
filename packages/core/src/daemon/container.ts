import { join } from "node:path";
import { type Config, readConfig } from "@quorate/sdk/internal";
import { Container, type ServiceIdentifier } from "inversify";
import type { Logger } from "pino";
import { Access } from "../access/access.ts";
import { Ledger } from "../access/ledger.ts";
import type { ApiParts } from "../api/handlers.ts";
import { Queries } from "../api/queries.ts";
import type { Account, Bus } from "../bus/bus.ts";
import { EventLog } from "../bus/event-log.ts";
import { EventStream } from "../bus/event-stream.ts";
import { joinCluster } from "../bus/joined.ts";
import { NATS_SERVER } from "../bus/nats-program.ts";
import { NatsServer } from "../bus/nats-server.ts";
import { readAccounts, Users } from "../bus/users.ts";
import { Helm } from "../charts/helm.ts";
import { Forwards } from "../endpoint/forwards.ts";
import { Actions } from "../engine/actions.ts";
import { Admission } from "../engine/admission.ts";
import type { OperationType } from "../engine/operation-type.ts";
import { Pace } from "../engine/pace.ts";
import { Runner } from "../engine/runner.ts";
import type { Services } from "../engine/services.ts";
import { Backups, backupTrouble } from "../monitor/backups.ts";
import { whyNotAtBoot } from "../monitor/boot.ts";
import { Lockouts } from "../monitor/lockouts.ts";
import { mergedKubeconfigs } from "../monitor/merged-kubeconfigs.ts";
import { Monitor } from "../monitor/monitor.ts";
import type { Policy } from "../monitor/policy.ts";
import { Risks } from "../monitor/risks.ts";
import { Bundles } from "../node/bundles.ts";
import { findProgram } from "../programs/find.ts";
import type { ActionTable } from "../session/action.ts";
import { SecretCache } from "../session/secret-cache.ts";
import type { DriftCheck } from "../session/session.ts";
import { type Drivers, Sessions } from "../session/sessions.ts";
import { SnapshotFolder } from "../snapshots/folder.ts";
import { Snapshots } from "../snapshots/snapshots.ts";
import { AppliedStore } from "../store/applied.ts";
import { History } from "../store/history.ts";
import { RecentOperations } from "../store/recent-operations.ts";
import { Store } from "../store/store.ts";
import { KnownDrivers } from "./drivers.ts";
import { ACTIONS, DRIFT_CHECK, features, OPERATION, POLICY, SERVICES } from "./features.ts";
import { PlugIns } from "./plug-ins.ts";

export const BUS: ServiceIdentifier<Bus> = Symbol("bus");
export const API: ServiceIdentifier<ApiParts> = Symbol("api");
export const CONFIG: ServiceIdentifier<Config> = Symbol("config");
const ACCOUNTS: ServiceIdentifier<Account[]> = Symbol("accounts");
/** These classes have private constructors, so inversify cannot use them as identifiers. */
const STORE: ServiceIdentifier<Store> = Symbol("store");
export const EVENTS: ServiceIdentifier<EventLog> = Symbol("events");
const LEDGER: ServiceIdentifier<Ledger> = Symbol("ledger");
const RECENT: ServiceIdentifier<RecentOperations> = Symbol("recent operations");

async function startBus(home: string, { nats }: Config, accounts: readonly Account[], log: Logger): Promise<Bus> {
  if (nats?.join) return joinCluster(nats.join, home);
  const { path } = await findProgram(NATS_SERVER, { setting: nats?.server, mirror: nats?.mirror, home }, log);
  return NatsServer.start(path, home, nats, accounts, log);
}

/** Wires the daemon together. `entry` is the daemon's own file, with the driver host and the drivers beside it. */
export function compose(home: string, entry: URL, log: Logger, foreground = false): Container {
  const container = new Container({ defaultScope: "Singleton" });
  container.bind(CONFIG).toResolvedValue(() => readConfig(home));
  container.bind(ACCOUNTS).toResolvedValue(() => readAccounts(home, log));
  container
    .bind(BUS)
    .toResolvedValue((...parts: [Config, Account[]]) => startBus(home, ...parts, log), [CONFIG, ACCOUNTS]);
  container.bind(Users).toResolvedValue((...parts: [Bus, Account[]]) => new Users(home, ...parts), [BUS, ACCOUNTS]);
  container.bind(STORE).toResolvedValue(() => Store.open(join(home, "clusters")));
  container.bind(RECENT).toResolvedValue(() => RecentOperations.open(join(home, "operations.json"), log));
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
  bindEngine(container, home, log);
  container
    .bind(Risks)
    .toResolvedValue(
      ({ sessions }: Services) => new Risks(new Lockouts(sessions.secrets), () => whyNotAtBoot(home, foreground)),
      [SERVICES],
    );
  container.load(features);
  container
    .bind(Backups)
    .toResolvedValue(
      (...parts: [Store, SnapshotFolder, EventLog]) => new Backups(...parts, home),
      [STORE, SnapshotFolder, EVENTS],
    );
  container.bind(POLICY).toResolvedValue(backupTrouble, [Backups]);
  container.bind(POLICY).toConstantValue(mergedKubeconfigs(home));
  return container;
}

/** Injects every binding of an identifier, as an array. */
const all = <T>(serviceIdentifier: ServiceIdentifier<T>) => ({ serviceIdentifier, isMultiple: true as const });

function bindEngine(container: Container, home: string, log: Logger): void {
  container.bind(LEDGER).toResolvedValue(() => Ledger.open(join(home, "grants.json"), log));
  container.bind(Pace).toConstantValue(new Pace());
  container.bind(SnapshotFolder).toResolvedValue(() => new SnapshotFolder(join(home, "snapshots")));
  container.bind(SERVICES).toResolvedValue(
    (store: Store, drivers: Drivers, files: SnapshotFolder, ledger: Ledger, driftChecks: DriftCheck[]): Services => {
      const sessions = new Sessions(drivers, new SecretCache(), new AppliedStore(join(home, "applied")), driftChecks);
      const bundles = new Bundles(join(home, "bundles"), async () => (await readConfig(home)).bundles ?? {});
      const forwards = new Forwards((record) => sessions.open(record));
      const snapshots = new Snapshots(files, store, sessions);
      const [helm, history] = [new Helm(home, log), new History(join(home, "history.jsonl"), log)];
      return {
        store,
        sessions,
        drivers,
        bundles,
        forwards,
        snapshots,
        helm,
        history,
        access: new Access(sessions, ledger),
      };
    },
    [STORE, KnownDrivers, SnapshotFolder, LEDGER, all(DRIFT_CHECK)],
  );
  container
    .bind(Actions)
    .toResolvedValue((...parts: [ActionTable[], Pace]) => new Actions(...parts), [all(ACTIONS), Pace]);
  container
    .bind(Runner)
    .toResolvedValue(
      (...parts: [OperationType[], Services, RecentOperations, EventLog, Actions, Pace]) => new Runner(...parts),
      [all(OPERATION), SERVICES, RECENT, EVENTS, Actions, Pace],
    );
  container
    .bind(Admission)
    .toResolvedValue(
      (...parts: [OperationType[], Services, Runner, Pace]) => new Admission(...parts),
      [all(OPERATION), SERVICES, Runner, Pace],
    );
  const complain = (cluster: string, err: unknown): void => log.error({ err, cluster }, "cannot monitor");
  container
    .bind(Monitor)
    .toResolvedValue(
      ({ store, sessions }: Services, events: EventLog, policies: Policy[]) =>
        new Monitor({ store, sessions, events, policies, complain }),
      [SERVICES, EVENTS, all(POLICY)],
    );
  container.bind(API).toResolvedValue(
    (
      services: Services,
      admission: Admission,
      runner: Runner,
      monitor: Monitor,
      risks: Risks,
      backups: Backups,
      pace: Pace,
    ): ApiParts => ({
      services,
      admission,
      runner,
      queries: new Queries(services.store, services.sessions, monitor, risks, backups, pace),
    }),
    [SERVICES, Admission, Runner, Monitor, Risks, Backups, Pace],
  );
}
