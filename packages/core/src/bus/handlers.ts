import {
  type DaemonStatus,
  LONGEST_TIMEOUT_MS,
  type Operation,
  type RequestOf,
  refusal,
  within,
} from "@quorate/sdk/internal";
import type { NatsConnection } from "nats";
import { nameIn } from "../operations/admission.ts";
import type { Commands } from "../operations/commands.ts";
import type { Queries } from "../operations/queries.ts";
import type { Runner } from "../operations/runner.ts";
import type { Vault } from "../operations/vault.ts";
import type { Store } from "../store/store.ts";
import type { EventLog } from "./event-log.ts";
import { startExec } from "./exec.ts";
import type { Handlers } from "./service.ts";

const PLAN_WITHIN_MS = 50_000;

export interface Parts {
  readonly connection: NatsConnection;
  readonly store: Store;
  readonly commands: Commands;
  readonly queries: Queries;
  readonly runner: Runner;
  readonly vault: Vault;
  readonly events: EventLog;
  status(): DaemonStatus;
  stop(): void;
}

export function handlersFor({
  connection,
  store,
  commands,
  queries,
  runner,
  vault,
  events,
  status,
  stop,
}: Parts): Handlers {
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
  return {
    "cluster.list": () => ({ clusters: queries.list(), unreadable: store.unreadable().map(({ problem }) => problem) }),
    "cluster.create": async (request) => ({ operation: await commands.create(unlocked(request)) }),
    "cluster.apply": async (request) => ({ operation: await commands.apply(unlocked(request)) }),
    "cluster.plan": (request) =>
      within(PLAN_WITHIN_MS, undefined, (signal) => commands.plan(unlocked(request), signal)),
    "scale.plan": (request) => within(PLAN_WITHIN_MS, undefined, (signal) => commands.planScale(request, signal)),
    "cluster.scale": async (request) => ({ operation: await commands.scale(request) }),
    "cluster.delete": async (request) => ({ operation: await commands.delete(request) }),
    "cluster.forget": (request) => commands.forget(request),
    "cluster.unlock"({ name, secrets }) {
      vault.add(name, secrets);
      return {};
    },
    "cluster.status": ({ name }) => queries.status(name),
    "cluster.spec": ({ name }) => ({ spec: store.get(name).spec }),
    "cluster.kubeconfig": ({ name }) => queries.kubeconfig(name),
    "operation.get": (request) => ({ operation: operationOf(request) }),
    "operation.wait": async (request) => ({
      operation: await within(request.timeoutMs ?? LONGEST_TIMEOUT_MS, undefined, (signal) =>
        runner.wait(operationOf(request), signal),
      ),
    }),
    "operation.cancel": async (request) => ({ operation: await runner.cancel(operationOf(request)) }),
    async "event.list"(request) {
      const page = await events.list(request);
      // A deleted cluster's events stay, but a name that never had any is a mistake.
      if (page.events.length === 0 && !request.after && !request.operation) store.get(request.name);
      return page;
    },
    async "machine.exec"(request) {
      await startExec(connection, queries, request);
      return {};
    },
    "daemon.status": status,
    "daemon.stop"({ ifIdle }) {
      const stopping = !(ifIdle && runner.busy > 0);
      if (stopping) stop();
      return { stopping };
    },
  };
}
