import { abortable, BUILD, type DaemonStatus, sleep, within } from "@quorate/sdk/internal";
import type { Container } from "inversify";
import type { Logger } from "pino";
import { handlersFor } from "../api/handlers.ts";
import { Queries } from "../api/queries.ts";
import { Service } from "../bus/service.ts";
import { Users } from "../bus/users.ts";
import { Forwards } from "../endpoint/forwards.ts";
import { Commands } from "../engine/engine.ts";
import { Previews } from "../engine/previews.ts";
import { Runner } from "../engine/runner.ts";
import { Monitor } from "../monitor/monitor.ts";
import { SecretCache } from "../session/secret-cache.ts";
import { Snapshots } from "../snapshots/snapshots.ts";
import { BUS, EVENTS, STORE } from "./container.ts";
import { KnownDrivers } from "./drivers.ts";
import { PlugIns } from "./plug-ins.ts";

const STOP_WITHIN_MS = 15_000;

const runtime = (): string =>
  process.versions.deno ? `deno ${process.versions.deno}` : `node ${process.versions.node}`;

/** Takes up the stored operations, answers requests until `stopping` aborts, and then shuts down in order. */
export async function serve(
  container: Container,
  launch: Pick<DaemonStatus, "home" | "foreground">,
  stopping: AbortController,
  log: Logger,
): Promise<void> {
  const bus = await container.getAsync(BUS);
  const { connection } = bus;
  const commands = await container.getAsync(Commands);
  const [store, events, runner, queries, forwards, users, drivers, plugIns] = await Promise.all([
    container.getAsync(STORE),
    container.getAsync(EVENTS),
    container.getAsync(Runner),
    container.getAsync(Queries),
    container.getAsync(Forwards),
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
  const watcher = await container.getAsync(Monitor);
  watcher.start();

  const startedAt = new Date().toISOString();
  const status = (): DaemonStatus => ({
    pid: process.pid,
    version: BUILD.version,
    build: BUILD.time,
    runtime: runtime(),
    ...launch,
    startedAt,
    runningOperations: runner.busy,
    nats: { url: bus.address.url, pid: bus.pid, version: connection.info?.version ?? "" },
  });
  const stop = (): void => stopping.abort("a request");
  const service = new Service(
    connection,
    handlersFor({
      connection,
      store,
      commands,
      queries,
      runner,
      vault: container.get(SecretCache),
      previews: await container.getAsync(Previews),
      snapshots: await container.getAsync(Snapshots),
      events,
      users,
      drivers,
      status,
      stop,
    }),
    log,
  );
  await connection.flush();
  log.info(status(), "ready");
  // Now rather than on first use, by when an upgrade may have replaced the files.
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
  const windDown = Promise.all([service.close(), watcher.stop(), runner.suspend()])
    .then(() => Promise.all([events.flush(STOP_WITHIN_MS), plugIns.stopAll()]))
    .then(() => connection.drain());
  await within(STOP_WITHIN_MS, undefined, (signal) => abortable(windDown, signal)).catch((err: unknown) =>
    log.warn({ err }, "not all work ended"),
  );
  await bus.stop();
  log.info("stopped");
}
