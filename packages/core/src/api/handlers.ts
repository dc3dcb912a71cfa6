// The handlers of requests about clusters and operations. They know nothing of the bus.

import type { Fleet, FullSpec, Method, Operation, ReplyOf, RequestOf, StreamEnd } from "@quorate/sdk/internal";
import { refusal, runRelayed, within } from "@quorate/sdk/internal";
import { masked } from "../cluster/masks.ts";
import { nodeNamed } from "../cluster/membership.ts";
import type { Admission, OperationRequest } from "../engine/admission.ts";
import { nameIn } from "../engine/admission.ts";
import type { Runner } from "../engine/runner.ts";
import type { Sender } from "../engine/sender.ts";
import type { Services } from "../engine/services.ts";
import { importOnto } from "../node/import-archive.ts";
import { shortSpec } from "../operations/apply/defaults.ts";
import { forget } from "../operations/delete/forget.ts";
import { silentCall } from "../session/session.ts";
import type { Queries } from "./queries.ts";

/** A wait is capped, because the daemon cannot tell when a client has stopped waiting. */
const LONGEST_WAIT_MS = 50_000;
const MOST_WAITING = 1000;

export type Handlers = {
  readonly [M in Method]: (request: RequestOf<M>, sender: Sender) => ReplyOf<M> | Promise<ReplyOf<M>>;
};

/** Starts the work and returns at once. The work's data, then its result, go to the client's stream of this id. */
export type ServeStream = (
  id: string,
  inbound: readonly string[],
  work: (stream: StreamEnd) => Promise<unknown>,
) => void;

export interface ApiParts {
  readonly services: Services;
  readonly admission: Admission;
  readonly runner: Runner;
  readonly queries: Queries;
}

type WithSecrets = OperationRequest & { readonly secrets?: Record<string, string> };

/** `cluster.KIND` and `KIND.plan` for each bound operation. Only those that the protocol lists can be called. */
function operationHandlers({ services, admission, runner }: ApiParts): Partial<Handlers> {
  const keepSecrets = ({ secrets, ...request }: WithSecrets): OperationRequest => {
    services.sessions.secrets.add(nameIn(request), secrets);
    return request;
  };
  const plan = (kind: string) => (request: WithSecrets) => admission.plan(kind, keepSecrets(request));
  // A repeated request gets the operation that it has already started.
  const start = (kind: string) => async (request: WithSecrets, sender: Sender) => ({
    operation:
      (sender.origin && runner.startedBy(sender.origin)) ??
      (await admission.start(kind, { ...keepSecrets(request), sender })),
  });
  const entries = admission.types.flatMap(({ kind }) => [
    [`cluster.${kind}`, start(kind)],
    [`${kind}.plan`, plan(kind)],
  ]);
  return { ...Object.fromEntries(entries), "cluster.plan": plan("apply") };
}

export function clusterHandlers(parts: ApiParts, serveStream: ServeStream): Partial<Handlers> {
  const { services, admission, runner, queries } = parts;
  const { store, sessions } = services;
  let waiting = 0;
  const operationOf = ({ id, name }: RequestOf<"operation.get">): Operation => {
    const operation = runner.find((candidate) => candidate.id === id || candidate.cluster === name);
    if (!operation && name !== undefined) store.get(name);
    if (!operation) throw refusal("not-found", `There is no operation ${id}`);
    return operation;
  };
  return {
    ...operationHandlers(parts),
    "cluster.list": () => ({ clusters: queries.list(), unreadable: store.unreadable().map(({ problem }) => problem) }),
    "cluster.status": ({ name }) => queries.status(name),
    async "cluster.spec"({ name, short, defaults }) {
      const { spec } = store.get(name);
      return { spec: masked(short ? ((await shortSpec(spec, defaults, services.drivers)) as FullSpec) : spec) };
    },
    "certs.check": ({ name }) => queries.certificates(name),
    "cluster.forget": ({ name, confirm }) =>
      admission.inTurn(name, async (record) => ({
        forgotten: record !== undefined,
        stillClaimed: record ? await forget(record, confirm, runner, sessions) : [],
      })),
    "cluster.unlock"({ name, secrets }) {
      sessions.secrets.add(name, secrets);
      return {};
    },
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
    async "machine.exec"({ name, node, argv, stream: id }) {
      const record = store.get(name);
      const [machine, { fleet }] = [nodeNamed(record, node), await sessions.open(record)];
      serveStream(id, ["stdin"], (stream) =>
        runRelayed(stream, (streams) => fleet.exec(machine, { argv, ...streams }, silentCall(stream.signal))),
      );
      return {};
    },
    async "image.import"({ name, nodes, stream: id }) {
      const record = store.get(name);
      const { fleet } = await sessions.open(record);
      const exec: Fleet["exec"] = async (node, ...rest) => fleet.exec(nodeNamed(record, node), ...rest);
      serveStream(id, ["archive"], async (stream) => ({
        failures: await importOnto({ exec }, nodes, stream.readable("archive"), silentCall(stream.signal)),
      }));
      return {};
    },
  };
}
