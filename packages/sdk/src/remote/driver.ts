import type { NatsConnection } from "nats";
import { DRIVER_API_VERSION, type Driver } from "../driver.ts";
import { assertApiVersion } from "../load.ts";
import { Caller } from "./caller.ts";
import { type DriverDescription, schemasOf } from "./description.ts";
import { RemoteFleet } from "./fleet.ts";
import { ifUnsupported, type Question, type Reply, type Request } from "./protocol.ts";

const DESCRIBE_WITHIN_MS = 5000;

export interface RemoteDriver extends Driver {
  /** Validates with the driver's own zod schemas, which can check more than their JSON Schema. */
  validate(request: Request<"validate">): Promise<Reply<"validate">["issues"]>;
}

export async function askDescription(connection: NatsConnection, name: string): Promise<DriverDescription> {
  const caller = new Caller(connection, name);
  const reply = await caller.send("describe", {}, DESCRIBE_WITHIN_MS);
  assertApiVersion(`The ${name} driver`, (reply as { apiVersion?: unknown }).apiVersion);
  // Its subjects decide its name, since NATS enforces those. The name in its reply is not trusted.
  return { ...caller.checked("describe", reply), name };
}

/** Drops regular expressions, which the driver's `validate` checks: one that backtracks could stall the daemon. */
const withoutPatterns = (description: DriverDescription): DriverDescription =>
  JSON.parse(JSON.stringify(description), function (this: { type?: unknown }, key, value) {
    return key === "pattern" && [this.type].flat().includes("string") ? undefined : value;
  });

export function remoteDriver(connection: NatsConnection, description: DriverDescription): RemoteDriver {
  const caller = new Caller(connection, description.name);
  const ask = <M extends Question>(method: M, request: Request<M>): Promise<Reply<M> | undefined> =>
    caller.send(method, request).then((reply) => caller.checked(method, reply), ifUnsupported);
  return {
    ...schemasOf(withoutPatterns(description)),
    apiVersion: DRIVER_API_VERSION,
    validate: async (request) => (await ask("validate", request))?.issues ?? [],
    complete: async (settings, kubernetesVersion) =>
      (await ask("complete", { settings, kubernetesVersion }))?.settings ?? settings,
    patience: async (settings) => (await ask("patience", { settings }))?.patience ?? 1,
    open: (request) => new RemoteFleet(caller, request),
  };
}
