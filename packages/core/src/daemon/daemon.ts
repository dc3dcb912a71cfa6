import { abortable, BUILD, type DaemonStatus, sleep, within } from "@quorate/sdk/internal";
import type { Container } from "inversify";
import type { Logger } from "pino";
import { accessHandlers } from "../api/access.ts";
import { backupHandlers } from "../api/backups.ts";
import type { Handlers } from "../api/handlers.ts";
import { clusterHandlers } from "../api/handlers.ts";
import { snapshotHandlers } from "../api/snapshots.ts";
import { Recorder } from "../bus/recorder.ts";
import { Service, streamsOn } from "../bus/service.ts";
import { Users } from "../bus/users.ts";
import { Backups } from "../monitor/backups.ts";
import { Monitor } from "../monitor/monitor.ts";
import { retryRevocations } from "../monitor/revocations.ts";
import { SnapshotFolder } from "../snapshots/folder.ts";
import { API, BUS, CONFIG, EVENTS } from "./container.ts";
import { KnownDrivers } from "./drivers.ts";
import { homeIdOf } from "./home-id.ts";
import { PlugIns } from "./plug-ins.ts";

const STOP_WITHIN_MS = 15_000;

const runtime = (): string =>
  process.versions.deno ? `deno ${process.versions.deno}` : `node ${process.versions.node}`;

/** Resumes the stored operations, answers requests until `stopping` aborts, and then shuts down in order. */
export async function serve(
  container: Container,
  launch: Pick<DaemonStatus, "home" | "foreground">,
  stopping: AbortController,
  log: Logger,
): Promise<void> {
  const bus = await container.getAsync(BUS);
  const { connection } = bus;
  const api = await container.getAsync(API);
  const { runner, services } = api;
  const { store, forwards } = services;
  const [events, monitor, users, drivers, plugIns] = await Promise.all([
    container.getAsync(EVENTS),
    container.getAsync(Monitor),
    container.getAsync(Users),
    container.getAsync(KnownDrivers),
    container.getAsync(PlugIns),
  ]);

  for (const { message } of store.unreadable()) log.error(message);
  for (const record of store.list()) {
    if (record.access === "forwarded") {
      const opening = forwards
        .open(record)
        .catch((err: unknown) => log.error({ err, cluster: record.name }, "cannot forward"));
      // A plug-in that is slow to load must not hold up the daemon.
      await Promise.race([opening, sleep(1000)]);
    }
    if (record.operation.state === "running") runner.start(record, "resumed");
  }
  monitor.start();
  const backups = await container.getAsync(Backups);
  void backups.run(stopping.signal);
  void retryRevocations(services, stopping.signal);
  const { metrics } = await container.getAsync(CONFIG);
  // Loaded only when asked for, since most daemons serve none.
  if (metrics) (await import("../metrics/server.ts")).serveMetrics(metrics.listen, { store, monitor, backups }, log);

  // A full disk must not keep the daemon from starting.
  const homeId = await homeIdOf(launch.home).catch(() => undefined);
  const startedAt = new Date().toISOString();
  const status = (): DaemonStatus => ({
    pid: process.pid,
    version: BUILD.version,
    build: BUILD.time,
    runtime: runtime(),
    ...launch,
    homeId,
    startedAt,
    runningOperations: runner.busy,
    nats: { url: bus.address.url, pid: bus.pid, version: connection.info?.version ?? "" },
  });
  const recorder = new Recorder(services.history);
  const serveStream = recorder.watching(streamsOn(connection));
  const handlers: Partial<Handlers> = {
    ...clusterHandlers(api, serveStream),
    ...accessHandlers(services),
    ...snapshotHandlers(services, container.get(SnapshotFolder), serveStream),
    ...backupHandlers(backups, store, container.get(SnapshotFolder)),
    async "event.list"(request) {
      const page = await events.list(request);
      // A deleted cluster keeps its events. For a name with no events at all, `get` throws if the cluster is unknown.
      if (page.events.length === 0 && !request.after && !request.since && !request.operation) store.get(request.name);
      return page;
    },
    "history.list": (request) => services.history.list(request),
    "driver.list": async () => ({ drivers: await drivers.statuses() }),
    "driver.reload": ({ name }) => drivers.reload(name).then(() => ({})),
    "user.list": () => ({ users: users.list() }),
    "user.add": async (request) => users.add(request, await drivers.plugIns()),
    async "user.remove"({ name }) {
      const role = users.list().find((user) => user.name === name)?.role;
      const reply = await users.remove(name);
      // A user who is gone already may be an admin whose revocation is pending.
      if (role === "admin" || !role) await services.access.endOwn(name, store.list());
      return reply;
    },
    "daemon.status": status,
    "daemon.stop"({ ifIdle }) {
      const stops = !(ifIdle && runner.busy > 0);
      if (stops) stopping.abort("a request");
      return { stopping: stops };
    },
  };
  const service = new Service(connection, handlers, recorder, log);
  await connection.flush();
  log.info(status(), "ready");
  // Load the drivers now: by their first use, an upgrade of Quorate may have replaced their files.
  drivers.statuses().then(
    (all) => {
      for (const { name, kind, problem } of all)
        if (problem && kind === "built-in") log.error({ driver: name }, problem.message);
    },
    (err: unknown) => log.error({ err }, "cannot load the drivers"),
  );

  await abortable(new Promise(() => undefined), stopping.signal).catch((reason: unknown) =>
    log.info(`stopping on ${reason}`),
  );
  const windDown = Promise.all([service.close(), monitor.stop(), runner.suspend()])
    .then(() => Promise.all([events.flush(STOP_WITHIN_MS), plugIns.stopAll()]))
    .then(() => connection.drain());
  await within(STOP_WITHIN_MS, undefined, (signal) => abortable(windDown, signal)).catch((err: unknown) =>
    log.warn({ err }, "not all work ended"),
  );
  await bus.stop();
  log.info("stopped");
}
