import {
  type DaemonStatus,
  type DriverStatus,
  type Operation,
  type RequestOf,
  refusal,
  within,
} from "@quorate/sdk/internal";
import type { NatsConnection } from "nats";
import type { EventLog } from "../bus/event-log.ts";
import { startExec } from "../bus/exec.ts";
import type { Handlers } from "../bus/service.ts";
import type { Users } from "../bus/users.ts";
import { masked } from "../cluster/masks.ts";
import type { Origin } from "../cluster/record.ts";
import type { Commands } from "../engine/engine.ts";
import type { Previews } from "../engine/previews.ts";
import type { Runner } from "../engine/runner.ts";
import { nameIn } from "../operations/apply/spec.ts";
import type { SecretCache } from "../session/secret-cache.ts";
import type { Snapshots } from "../snapshots/snapshots.ts";
import type { Store } from "../store/store.ts";
import type { Queries } from "./queries.ts";
import { snapshotHandlers } from "./snapshots.ts";

/** Nothing tells the daemon that a client has stopped waiting. */
const LONGEST_WAIT_MS = 50_000;
const MOST_WAITING = 1000;

interface Parts {
  readonly connection: NatsConnection;
  readonly store: Store;
  readonly commands: Commands;
  readonly previews: Previews;
  readonly queries: Queries;
  readonly runner: Runner;
  readonly vault: SecretCache;
  readonly snapshots: Snapshots;
  readonly events: EventLog;
  readonly users: Users;
  readonly drivers: {
    statuses(): Promise<DriverStatus[]>;
    plugIns(): Promise<string[]>;
    reload(name: string): Promise<void>;
  };
  status(): DaemonStatus;
  stop(): void;
}

export function handlersFor({
  connection,
  store,
  commands,
  previews,
  queries,
  runner,
  vault,
  snapshots,
  events,
  users,
  drivers,
  status,
  stop,
}: Parts): Handlers {
  let waiting = 0;
  const unlocked = ({ secrets, ...request }: RequestOf<"cluster.apply">): RequestOf<"cluster.apply"> => {
    vault.add(nameIn(request.spec) ?? "", secrets);
    return request;
  };
  const operationOf = ({ id, name }: RequestOf<"operation.get">): Operation => {
    const operation = runner.find((candidate) => candidate.id === id || candidate.cluster === name);
    if (!operation && name !== undefined) store.get(name);
    if (!operation) throw refusal("not-found", `There is no operation ${id}`);
    return operation;
  };
  /** A request that has started an operation gets that one again. */
  const starting =
    <Request, Started>(start: (request: Request & { origin?: Origin }) => Promise<Started>) =>
    async (request: Request, origin: Origin | undefined): Promise<{ operation: Operation | Started }> => ({
      operation: (origin && runner.startedBy(origin)) ?? (await start({ ...request, origin })),
    });
  return {
    "cluster.list": () => ({ clusters: queries.list(), unreadable: store.unreadable().map(({ problem }) => problem) }),
    "cluster.create": starting((request) => commands.create(unlocked(request))),
    "cluster.apply": starting((request) => commands.apply(unlocked(request))),
    "cluster.plan": async (request) => (await previews.apply(unlocked(request))).plan,
    "scale.plan": async (request) => (await previews.of("scale", request)).plan,
    "cluster.scale": starting((request) => commands.run("scale", request)),
    "stop.plan": async (request) => (await previews.of("stop", request)).plan,
    "cluster.stop": starting((request) => commands.run("stop", request)),
    "cluster.start": starting((request) => commands.run("start", request)),
    "restart.plan": async (request) => (await previews.of("restart", request)).plan,
    "cluster.restart": starting((request) => commands.run("restart", request)),
    "drill.plan": async (request) => (await previews.of("drill", request)).plan,
    "cluster.drill": starting((request) => commands.run("drill", request)),
    "repair.plan": async (request) => (await previews.of("repair", request)).plan,
    "cluster.repair": starting((request) => commands.run("repair", request)),
    "recover.plan": async (request) => (await previews.of("recover", request)).plan,
    "cluster.recover": starting((request) => commands.run("recover", request)),
    "restore.plan": async (request) => (await previews.of("restore", request)).plan,
    "cluster.restore": starting((request) => commands.run("restore", request)),
    "upgrade.plan": async (request) => (await previews.of("upgrade", request)).plan,
    "cluster.upgrade": starting((request) => commands.run("upgrade", request)),
    "renew.plan": async (request) => (await previews.of("renew", request)).plan,
    "cluster.renew": starting((request) => commands.run("renew", request)),
    "rotate.plan": async (request) => (await previews.of("rotate", request)).plan,
    "cluster.rotate": starting((request) => commands.run("rotate", request)),
    "adopt.plan": async (request) => (await previews.adoption(request)).plan,
    "cluster.adopt": starting((request) => commands.adopt(request)),
    "certs.check": ({ name }) => queries.certificates(name),
    "cluster.delete": starting((request) => commands.delete(request)),
    "cluster.forget": (request) => commands.forget(request),
    "cluster.unlock"({ name, secrets }) {
      vault.add(name, secrets);
      return {};
    },
    "cluster.status": ({ name }) => queries.status(name),
    "cluster.spec": ({ name }) => ({ spec: masked(store.get(name).spec) }),
    "cluster.kubeconfig": (request) => queries.kubeconfig(request),
    ...snapshotHandlers(connection, snapshots),
    "operation.get": (request) => ({ operation: operationOf(request) }),
    async "operation.wait"(request) {
      const operation = operationOf(request);
      if (waiting >= MOST_WAITING) return { operation };
      waiting++;
      const withinMs = Math.min(request.timeoutMs ?? LONGEST_WAIT_MS, LONGEST_WAIT_MS);
      const waited = within(withinMs, undefined, (signal) => runner.wait(operation, signal));
      return { operation: await waited.finally(() => waiting--) };
    },
    "operation.cancel": async (request) => ({ operation: await runner.cancel(operationOf(request)) }),
    async "event.list"(request) {
      const page = await events.list(request);
      // A deleted cluster's events stay, but a name that never had any is a mistake.
      if (page.events.length === 0 && !request.after && !request.since && !request.operation) store.get(request.name);
      return page;
    },
    async "machine.exec"(request) {
      await startExec(connection, queries, request);
      return {};
    },
    "driver.list": async () => ({ drivers: await drivers.statuses() }),
    async "driver.reload"({ name }) {
      await drivers.reload(name);
      return {};
    },
    "user.list": () => ({ users: users.list() }),
    "user.add": async (request) => users.add(request, await drivers.plugIns()),
    "user.remove": ({ name }) => users.remove(name),
    "daemon.status": status,
    "daemon.stop"({ ifIdle }) {
      const stopping = !(ifIdle && runner.busy > 0);
      if (stopping) stop();
      return { stopping };
    },
  };
}
