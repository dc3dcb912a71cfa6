import { z } from "zod";
import { problemSchema } from "../problem.ts";
import type { FullSpec } from "../spec/nodes.ts";
import { clusterName } from "../spec/values.ts";
import {
  clusterStatusSchema,
  clusterSummarySchema,
  daemonStatusSchema,
  eventSchema,
  operationSchema,
  stepSchema,
} from "./messages.ts";

export const SUBJECT_ROOT = "quorate.v1";

/** The longest that a timer can run: 24 days. */
export const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

const named = z.strictObject({ name: clusterName });
const timeoutMs = z.number().positive().max(LONGEST_TIMEOUT_MS).optional();
const token = z.string().regex(/^[\w-]{1,64}$/, 'must be up to 64 letters, digits, "-" and "_"');
const count = z.union([z.number(), z.string()]).optional();

/** Settings for each driver by name, used where a new cluster's spec is silent. */
export const driverDefaultsSchema = z.record(z.string(), z.record(z.string(), z.unknown()));
export type DriverDefaults = z.infer<typeof driverDefaultsSchema>;

const secrets = z.record(z.string(), z.string().regex(/^[^\n\0]*$/, "must be one line"));
/** The cluster's id, for a request that destroys something. */
const confirm = z.string().optional();
const wanted = z.strictObject({
  spec: z.unknown(),
  secrets: secrets.optional(),
  defaults: driverDefaultsSchema.optional(),
  confirm,
  timeoutMs,
});
const operation = z.object({ operation: operationSchema });

const scaled = named.extend({ servers: count, agents: count, allowEven: z.boolean().optional(), confirm, timeoutMs });
const plan = z.object({
  cluster: z.string(),
  steps: z.array(stepSchema),
  partial: z.boolean(),
  removes: z.array(z.string()),
  lostVolumes: z.array(z.string()),
});

/** An operation by its id, or a cluster's running or last one. */
const operationRef = z
  .strictObject({ id: token.optional(), name: clusterName.optional(), timeoutMs })
  .refine(({ id, name }) => (id === undefined) !== (name === undefined), "give either `id` or `name`");

/** Every request that the daemon answers, by its subject after `quorate.v1.`. */
export const protocol = {
  "cluster.list": {
    request: z.strictObject({}),
    reply: z.object({ clusters: z.array(clusterSummarySchema), unreadable: z.array(problemSchema) }),
  },
  "cluster.create": { request: wanted, reply: operation },
  "cluster.apply": { request: wanted, reply: operation },
  "cluster.plan": { request: wanted, reply: plan },
  "scale.plan": { request: scaled, reply: plan },
  "cluster.scale": {
    request: scaled,
    reply: operation,
  },
  "cluster.delete": {
    request: named.extend({ confirm, timeoutMs }),
    reply: z.object({ operation: operationSchema.nullable() }),
  },
  "cluster.forget": {
    request: named.extend({ confirm }),
    reply: z.object({ forgotten: z.boolean(), stillClaimed: z.array(z.string()) }),
  },
  "cluster.unlock": { request: named.extend({ secrets }), reply: z.object({}) },
  "cluster.status": { request: named, reply: clusterStatusSchema },
  "cluster.spec": { request: named, reply: z.object({ spec: z.looseObject({}) as unknown as z.ZodType<FullSpec> }) },
  "cluster.kubeconfig": { request: named, reply: z.object({ context: z.string(), kubeconfig: z.string() }) },
  "operation.get": { request: operationRef, reply: operation },
  "operation.wait": { request: operationRef, reply: operation },
  "operation.cancel": { request: operationRef, reply: operation },
  "event.list": {
    request: named.extend({ after: z.number().int().min(0).optional(), operation: token.optional() }),
    reply: z.object({ events: z.array(eventSchema), more: z.boolean() }),
  },
  "machine.exec": {
    request: named.extend({ node: z.string(), argv: z.array(z.string()).min(1), stream: token }),
    reply: z.object({}),
  },
  "daemon.status": { request: z.strictObject({}), reply: daemonStatusSchema },
  "daemon.stop": {
    request: z.strictObject({ ifIdle: z.boolean().optional() }),
    reply: z.object({ stopping: z.boolean() }),
  },
} as const;

export type Method = keyof typeof protocol;
export type RequestOf<M extends Method> = z.output<(typeof protocol)[M]["request"]>;
export type ReplyOf<M extends Method> = z.output<(typeof protocol)[M]["reply"]>;

export const subjectOf = (method: Method): string => `${SUBJECT_ROOT}.${method}`;

export const eventSubject = (cluster: string, operation = "*"): string =>
  `${SUBJECT_ROOT}.events.${cluster}.${operation}`;

export const contextName = (cluster: string): string => `quorate-${cluster}`;
