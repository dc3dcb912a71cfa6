import { z } from "zod";
import { problemSchema } from "../problem.ts";
import type { FullSpec } from "../spec/nodes.ts";
import { clusterName, driverName } from "../spec/values.ts";
import { accessProtocol } from "./access.ts";
import { addonProtocol } from "./addons.ts";
import { backupProtocol } from "./backups.ts";
import { certificateProtocol, credentialSchema } from "./certificates.ts";
import {
  confirm,
  driverDefaultsSchema,
  type Endpoint,
  named,
  operation,
  plan,
  planFields,
  takesSnapshot,
  timeoutMs,
  token,
} from "./fields.ts";
import { historyProtocol } from "./history.ts";
import {
  clusterStatusSchema,
  clusterSummarySchema,
  daemonStatusSchema,
  driverStatusSchema,
  eventSchema,
  operationSchema,
  ROLES,
  userSchema,
} from "./messages.ts";
import { powerProtocol } from "./power.ts";
import { repairProtocol } from "./repair.ts";
import { snapshotProtocol } from "./snapshots.ts";

const count = z.union([z.number(), z.string()]).optional();

const secrets = z.record(z.string(), z.string().regex(/^[^\n\0]*$/, "must be one line"));
const wanted = z.strictObject({
  spec: z.unknown().describe("A cluster file as JSON, with absolute paths and no variables."),
  whole: z.boolean().optional().describe("A key that the spec omits goes back to its default, and is not kept."),
  secrets: secrets.optional(),
  defaults: driverDefaultsSchema.optional(),
  snapshot: takesSnapshot,
  ...planFields,
});

const scaled = named.extend({
  servers: count,
  agents: count,
  allowEven: z.boolean().optional(),
  snapshot: takesSnapshot,
  ...planFields,
});

const upgraded = named.extend({
  version: z.string().describe("Such as `v1.36.8`."),
  bundle: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("One or more absolute paths on the daemon's machine, each of a bundle or a folder of bundles."),
  maxUnavailable: count,
  ...planFields,
});

const adopted = named.extend({
  ...wanted.pick({ spec: true, defaults: true, timeoutMs: true }).shape,
  id: token.optional().describe("The id of a cluster that Quorate made, where its driver cannot find that."),
});

/** An operation by its id, or a cluster's running or last one. */
const operationRef = z
  .strictObject({ id: token.optional(), name: clusterName.optional(), timeoutMs })
  .refine(({ id, name }) => (id === undefined) !== (name === undefined), "give either `id` or `name`");

/** The fields that every request accepts in addition to its own. */
export const envelopeSchema = z.looseObject({
  requestId: token.optional().describe("An id of your choice. A repeated request with it starts nothing new."),
});

export const LARGEST_REQUEST_BYTES = 2 * 2 ** 20;

/** Every request that the daemon answers, by its subject after `quorate.v1.`. */
export const protocol = {
  "cluster.list": {
    summary: "Lists the clusters, each as it was last seen.",
    forViewers: true,
    request: z.strictObject({}),
    reply: z.object({ clusters: z.array(clusterSummarySchema), unreadable: z.array(problemSchema) }),
  },
  "cluster.create": {
    summary: "Starts to create a cluster. It refuses a name in use.",
    request: wanted,
    reply: operation,
  },
  "cluster.apply": {
    summary: "Starts to create a cluster, or to bring it in line with the spec.",
    request: wanted,
    reply: operation,
  },
  "cluster.plan": {
    summary: "Says what `cluster.apply` would change, lose and do.",
    request: wanted,
    reply: plan,
  },
  "scale.plan": {
    summary: "Says what `cluster.scale` would change, lose and do.",
    request: scaled,
    reply: plan,
  },
  "cluster.scale": {
    summary: "Starts to change the number of servers or agents.",
    request: scaled,
    reply: operation,
  },
  "upgrade.plan": { summary: "Says what `cluster.upgrade` would do.", request: upgraded, reply: plan },
  "cluster.upgrade": {
    summary: "Starts to upgrade Kubernetes, one minor version and one node after another.",
    request: upgraded,
    reply: operation,
  },
  "adopt.plan": {
    summary: "Reads a running cluster, and says how it differs from the spec.",
    request: adopted,
    reply: plan,
  },
  "cluster.adopt": {
    summary: "Starts to take over a cluster that was built by hand, or whose record is lost.",
    request: adopted,
    reply: operation,
  },
  "cluster.delete": {
    summary: "Starts to remove a cluster. With no such cluster, `operation` is null.",
    request: named.extend({
      wipe: z.boolean().optional().describe("Needed for a cluster that was built by hand."),
      confirm,
      timeoutMs,
    }),
    reply: z.object({ operation: operationSchema.nullable() }),
  },
  "cluster.forget": {
    summary: "Drops a cluster's record, and leaves it running.",
    once: true,
    request: named.extend({ confirm }),
    reply: z.object({ forgotten: z.boolean(), stillClaimed: z.array(z.string()) }),
  },
  "cluster.unlock": {
    summary: "Gives the daemon secrets for a cluster, to hold in memory.",
    request: named.extend({ secrets }),
    reply: z.object({}),
  },
  "cluster.status": {
    summary: "Probes a cluster, and gives its current status.",
    forViewers: true,
    request: named,
    reply: clusterStatusSchema,
  },
  "cluster.spec": {
    summary: "Gives a cluster's stored spec, with its secrets masked.",
    forViewers: true,
    request: named.extend({
      short: z.boolean().optional().describe("Leaves out each key that has the value which a new cluster would get."),
      defaults: driverDefaultsSchema.optional(),
    }),
    reply: z.object({ spec: z.looseObject({}) as unknown as z.ZodType<FullSpec> }),
  },
  "cluster.kubeconfig": {
    summary:
      "Gives an administrator's kubeconfig, in the sender's name if it is a named user, or one with a new `credential`.",
    request: named.extend({ credential: credentialSchema.optional() }),
    reply: z.object({ context: z.string(), kubeconfig: z.string(), expiresAt: z.string() }),
  },
  ...accessProtocol,
  ...historyProtocol,
  ...powerProtocol,
  ...repairProtocol,
  ...addonProtocol,
  ...certificateProtocol,
  ...snapshotProtocol,
  ...backupProtocol,
  "operation.get": {
    summary: "Gives an operation by its `id`, or a cluster's running or last one by `name`.",
    forViewers: true,
    request: operationRef,
    reply: operation,
  },
  "operation.wait": {
    summary: "Answers when the operation ends, or after `timeoutMs` or 50 s. Ask again while it is `running`.",
    forViewers: true,
    request: operationRef,
    reply: operation,
  },
  "operation.cancel": {
    summary: "Stops an operation at a safe point, and withdraws the removals that have not begun.",
    request: operationRef,
    reply: operation,
  },
  "event.list": {
    summary: "Gives a page of a cluster's stored events.",
    forViewers: true,
    request: named.extend({
      after: z.number().int().min(0).optional().describe("Only events with a higher `seq`."),
      since: z.iso.datetime({ offset: true }).optional().describe("Only events from this time on."),
      operation: token.optional().describe("Only this operation's events."),
    }),
    reply: z.object({ events: z.array(eventSchema), more: z.boolean() }),
  },
  "machine.exec": {
    summary: "Runs a command as root on a node's machine, over a stream.",
    once: true,
    request: named.extend({ node: z.string(), argv: z.array(z.string()).min(1), stream: token }),
    reply: z.object({}),
  },
  "image.import": {
    summary: "Imports an archive of images on several nodes at once, over one stream.",
    once: true,
    request: named.extend({ nodes: z.array(z.string()).min(1).max(64), stream: token }),
    reply: z.object({}),
  },
  "driver.list": {
    summary: "Lists the drivers, and says which of them answer.",
    forViewers: true,
    request: z.strictObject({}),
    reply: z.object({ drivers: z.array(driverStatusSchema) }),
  },
  "driver.reload": {
    summary: "Restarts or stops a plug-in driver, to match the daemon's config file.",
    request: z.strictObject({ name: driverName }),
    reply: z.object({}),
  },
  "user.list": {
    summary: "Lists the users of the bus, without their passwords.",
    request: z.strictObject({}),
    reply: z.object({ users: z.array(userSchema) }),
  },
  "user.add": {
    summary: "Adds a user. This reply is the only time that the password is shown.",
    once: true,
    request: z.strictObject({ name: driverName, role: z.enum(ROLES), driver: driverName.optional() }),
    reply: z.object({
      user: userSchema,
      env: z.record(z.string(), z.string()).describe("`NATS_URL`, `NATS_USER`, `NATS_PASSWORD` and the like."),
      serverEntry: z.looseObject({}).optional().describe("On a joined NATS cluster: what to add to its `users`."),
    }),
  },
  "user.remove": {
    summary: "Removes a user, and ends its connections.",
    once: true,
    request: z.strictObject({ name: driverName }),
    reply: z.object({ removed: z.boolean(), enforced: z.boolean().describe("False on a joined NATS cluster.") }),
  },
  "daemon.status": {
    summary: "Says which daemon this is.",
    forViewers: true,
    request: z.strictObject({}),
    reply: daemonStatusSchema,
  },
  "daemon.stop": {
    summary: "Stops the daemon. Operations carry on at its next start.",
    request: z.strictObject({ ifIdle: z.boolean().optional() }),
    reply: z.object({ stopping: z.boolean() }),
  },
} as const satisfies Record<string, Endpoint>;

export type Method = keyof typeof protocol;
export type RequestOf<M extends Method> = z.output<(typeof protocol)[M]["request"]>;
export type ReplyOf<M extends Method> = z.output<(typeof protocol)[M]["reply"]>;

export const METHODS = Object.keys(protocol) as Method[];
export const endpointOf = (method: Method): Endpoint => protocol[method];

export const contextName = (cluster: string): string => `quorate-${cluster}`;
