// The wire protocol between a driver in another process and whoever calls it. docs/extend/remote-drivers.md is its manual.
import { randomUUID } from "node:crypto";
import { isIPv4 } from "node:net";
import type { Msg } from "nats";
import { z } from "zod";
import { token } from "../bus/fields.ts";
import type { Route } from "../bus/stream.ts";
import { SUBJECT_ROOT } from "../bus/subjects.ts";
import { isAnswerable } from "../bus/wire.ts";
import { problemOf, problemSchema } from "../problem.ts";
import { descriptionSchema } from "./description.ts";

const settings = z.record(z.string(), z.unknown());
const nothing = z.object({});
const port = z.number().int().min(1).max(65_535);
const endpoint = z.object({ host: z.string().regex(/^[\w.-]+$/), port });
const machine = z.object({
  name: z.string(),
  state: z.enum(["running", "stopped", "unreachable", "unclaimed"]),
  why: z.string().optional(),
  refuses: z.boolean().optional(),
  address: z.string().refine((address) => address === "" || isIPv4(address), "must be an IPv4 address"),
  ipv6Address: z.ipv6().optional(),
  isolation: z.enum(["none", "container", "rootless-container"]),
});
const issues = z.array(
  z.object({ path: z.array(z.union([z.string(), z.number()])), message: z.string(), hint: z.string().optional() }),
);

/** Requests whose result is the reply itself. */
export const questions = {
  describe: { summary: "Says what the driver is.", request: nothing, reply: descriptionSchema },
  validate: {
    summary:
      "Optional. Finds the faults that a JSON Schema cannot. A path begins with `settings`, or with `machines` and an index.",
    request: z.object({ settings, machines: z.array(settings) }),
    reply: z.object({ issues }),
  },
  complete: {
    summary: "Optional. Fills in the defaults that a new cluster keeps.",
    request: z.object({ settings, kubernetesVersion: z.string().optional() }),
    reply: z.object({ settings }),
  },
  patience: {
    summary: "Optional. Gives a new cluster's default `patience`.",
    request: z.object({ settings }),
    reply: z.object({ patience: z.number().int().min(1).max(100) }),
  },
  open: {
    summary: "Remembers a cluster's machines under the id `fleet`. It touches none.",
    request: z.object({
      fleet: token,
      cluster: z.object({ id: z.string(), name: z.string() }),
      settings,
      machines: z.array(
        z.object({
          name: z.string(),
          slot: z.number(),
          settings,
          needs: z.object({ memoryBytes: z.number(), inotifyInstances: z.number() }),
          address: z.string().optional(),
        }),
      ),
      reservedRanges: z.array(z.string()),
      families: z.array(z.enum(["ipv4", "ipv6"])).optional(),
      patience: z.number(),
    }),
    reply: nothing,
  },
} as const;

export const callSchema = z.object({ fleet: token, stream: token, secrets: z.record(z.string(), z.string()) });
const onMachine = z.object({ machine: z.string() });
const published = z.object({
  ports: z.array(
    z.object({
      address: z.string(),
      port,
      machines: z.array(z.string()),
      target: port,
      protocol: z.literal("udp").optional(),
    }),
  ),
  registryPort: port.optional(),
});

/** Requests that the reply only acknowledges. The result follows on a stream. Each also has `callSchema`'s fields. */
export const calls = {
  check: {
    summary: "Finds why the missing machines cannot be made.",
    request: nothing,
    reply: z.object({ problems: z.array(problemSchema) }),
  },
  ensure: { summary: "Makes, claims or starts a machine.", request: onMachine, reply: z.object({ machine }) },
  list: {
    summary: "Lists the machines that exist.",
    request: nothing,
    reply: z.object({ machines: z.array(machine) }),
  },
  exec: {
    summary: "Runs a command as root.",
    request: onMachine.extend({ argv: z.array(z.string()).min(1) }),
    reply: z.object({ exitCode: z.number().int() }),
  },
  release: {
    summary: 'Removes the named machines, or `"all"`.',
    request: z.object({ machines: z.union([z.literal("all"), z.array(z.string())]) }),
    reply: nothing,
  },
  connect: {
    summary: "Optional. Connects to a port, as the machine sees it.",
    request: onMachine.extend({ target: endpoint }),
    reply: nothing,
  },
  expose: {
    summary: "For a driver that `exposes`. Puts one address in front of the machines.",
    request: z.object({
      machines: z.array(z.string()),
      port,
      healthPath: z.string(),
      healthCertificate: z.string().optional(),
      localPort: port,
    }),
    reply: z.object({ endpoint }),
  },
  publish: {
    summary: "For a driver that `publishes`. Publishes these ports and no others, and perhaps runs a registry.",
    request: published,
    reply: z.object({ registry: endpoint.optional() }),
  },
  inspect: {
    summary: "Optional. Says why what `publish` made for this request does not run.",
    request: published,
    reply: z.object({ faults: z.array(z.string()) }),
  },
  power: {
    summary: "Optional. Turns a machine `on` or `off`, or `cut`s its power.",
    request: onMachine.extend({ state: z.enum(["on", "off", "cut"]) }),
    reply: nothing,
  },
  pipeImage: {
    summary: "Optional. Runs a command on a machine, with an archive of the image as its input.",
    request: onMachine.extend({ image: z.string(), argv: z.array(z.string()).min(1) }),
    reply: nothing,
  },
  find: {
    summary: "Optional. Gives the ids of all clusters that may have this one's name.",
    request: nothing,
    reply: z.object({ ids: z.array(token) }),
  },
} as const;

export const driverProtocol = { ...questions, ...calls };

export type Question = keyof typeof questions;
export type DriverCall = keyof typeof calls;
export type DriverMethod = Question | DriverCall;
export type Request<M extends DriverMethod> = z.output<(typeof driverProtocol)[M]["request"]>;
export type Reply<M extends DriverMethod> = z.output<(typeof driverProtocol)[M]["reply"]>;

export const NOT_SUPPORTED = "not-supported";
export const UNKNOWN_FLEET = "unknown-fleet";
export const DRIVER_AWAY = "driver-away";

/** For `.catch`: returns `undefined` for an optional method that the driver lacks, and rethrows any other error. */
export function ifUnsupported(error: unknown): undefined {
  if (problemOf(error).code !== NOT_SUPPORTED) throw error;
}

export const driverSubject = (driver: string, rest: string): string => `${SUBJECT_ROOT}.drivers.${driver}.${rest}`;

/**
 * A driver replies within its own subjects. If it had NATS's `allow_responses` permission instead, it could send itself
 * a request, and so publish to any subject that it named for the reply.
 */
export const replyTo = (driver: string): { noMux: true; reply: string } => ({
  noMux: true,
  reply: driverSubject(driver, `reply.${randomUUID()}`),
});

/** A plug-in has the daemon's NATS permissions, so it replies only to the subjects that `replyTo` makes. */
export function isFromCaller(driver: string, { reply = "" }: Pick<Msg, "reply">): boolean {
  const root = driverSubject(driver, "reply.");
  return reply.startsWith(root) && token.safeParse(reply.slice(root.length)).success;
}

export const driverRoute = (driver: string, id: string, own: "caller" | "driver"): Route => ({
  root: driverSubject(driver, `stream.${id}`),
  own,
  peer: own === "caller" ? "driver" : "caller",
  mayAnswer: own === "caller" ? isAnswerable : (message) => isFromCaller(driver, message),
  maxSilenceMs: 25_000,
  replyTo: own === "caller" ? () => replyTo(driver) : undefined,
});

/** A driver gets only secrets with this prefix. No driver's name has "--", so no prefix is the start of another. */
export const secretPrefix = (driver: string): string => `QUORATE_${driver.toUpperCase().replaceAll("-", "_")}__`;
