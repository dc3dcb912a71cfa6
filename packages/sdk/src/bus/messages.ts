// What the daemon tells its clients. A client ignores the fields, phases, states and event types that it does not know.

import { z } from "zod";
import { problemSchema } from "../problem.ts";
import { descriptionSchema } from "../remote/description.ts";

/** One of these today, and perhaps another in a later release. */
const open = <const Value extends string>(...values: Value[]): z.ZodType<Value> =>
  z.string().meta({ examples: values }) as unknown as z.ZodType<Value>;

export const phaseSchema = open(
  "Creating",
  "Updating",
  "Deleting",
  "Ready",
  "AwaitingNetwork",
  "Degraded",
  "Unavailable",
  "Stopped",
  "Failed",
  "NeedsCredentials",
  "Unknown",
);

export const operationSchema = z.object({
  id: z.string(),
  cluster: z.string(),
  clusterId: z.string(),
  kind: open("create", "apply", "scale", "delete"),
  state: open("running", "succeeded", "failed", "refused", "cancelled"),
  /** Of the request that started it. */
  requestId: z.string().optional(),
  startedAt: z.string(),
  endedAt: z.string().optional(),
  /** How many steps have run to their end. None means that there was nothing to do. */
  steps: z.number(),
  error: problemSchema.optional(),
  /** Why a running operation is paused, and the secrets that it needs. */
  paused: problemSchema.optional(),
});

export const stepSchema = z.object({
  /** Not public: ids and titles change between releases. */
  id: z.string(),
  title: z.string(),
  node: z.string().optional(),
  after: z.array(z.string()),
  holds: z.string().optional(),
  /** How many server failures etcd survives once this step is done. */
  survives: z.number().optional(),
});

export const clusterSummarySchema = z.object({
  name: z.string(),
  id: z.string(),
  driver: z.string(),
  kubernetesVersion: z.string().nullable(),
  servers: z.number(),
  agents: z.number(),
  createdAt: z.string(),
  /** As of `observedAt`, unless an operation is running. */
  phase: phaseSchema,
  observedAt: z.string().nullable(),
  /** The API's URL from the daemon's machine. */
  endpoint: z.string().nullable(),
  /** The running operation, or else the last. */
  operation: operationSchema,
});

export const nodeStatusSchema = z.object({
  name: z.string(),
  role: open("server", "agent"),
  address: z.string().nullable(),
  ready: z.boolean(),
  etcd: open("leader", "voter", "learner").nullable(),
  machine: open("running", "stopped", "unreachable", "unclaimed", "absent"),
  /** Why the node is not ready. */
  problem: z.string().nullable(),
});

export const clusterStatusSchema = clusterSummarySchema.extend({
  /** How many more servers can fail before etcd loses quorum. Null when etcd cannot be asked. */
  faultTolerance: z.number().nullable(),
  nodes: z.array(nodeStatusSchema),
  /** The members of an etcd that is not on the servers. */
  externalEtcd: z.array(z.object({ endpoint: z.string(), healthy: z.boolean(), leader: z.boolean() })).optional(),
  /** What kept the daemon from looking, where a secret would help. */
  paused: problemSchema.optional(),
  /** Why the cluster is not Ready. */
  problems: z.array(z.string()),
  /** What is worth knowing and does not affect the phase, such as a Node that Quorate did not make. */
  notes: z.array(z.string()),
});

export const eventSchema = z.object({
  cluster: z.string(),
  clusterId: z.string(),
  operation: z.string(),
  /** Counts a cluster's events from 1, without gaps. */
  seq: z.number(),
  time: z.string(),
  type: open(
    "operation.started",
    "operation.resumed",
    "operation.planned",
    "operation.progress",
    "operation.warning",
    "operation.ended",
    "step.started",
    "step.progress",
    "step.succeeded",
    "step.failed",
    "step.cancelled",
  ),
  message: z.string(),
  step: stepSchema.pick({ id: true, title: true, node: true }).optional(),
  /** With `operation.planned`: how many steps each node has, and under `""` the cluster itself. */
  planned: z.record(z.string(), z.number()).optional(),
  durationMs: z.number().optional(),
});

export const daemonStatusSchema = z.object({
  pid: z.number(),
  version: z.string(),
  /** When this copy was built, which orders builds of one version. */
  build: z.number(),
  runtime: z.string(),
  home: z.string(),
  startedAt: z.string(),
  runningOperations: z.number(),
  nats: z.object({ url: z.string(), pid: z.number().nullable(), version: z.string() }),
});

export const ROLES = ["admin", "viewer", "driver"] as const;

export const userSchema = z.object({
  name: z.string(),
  role: open(...ROLES),
  /** The one driver that a user with that role may serve. */
  driver: z.string().optional(),
  createdAt: z.string(),
});

export const driverStatusSchema = z.object({
  name: z.string(),
  kind: open("built-in", "plug-in", "remote"),
  /** A plug-in's package or path, or the user who serves a remote driver. */
  source: z.string().nullable(),
  state: open("ready", "away", "failed"),
  problem: problemSchema.optional(),
  /** For all but the built-in drivers, once they have answered. */
  description: descriptionSchema.optional(),
});

export type BusUser = z.infer<typeof userSchema>;
export type DriverStatus = z.infer<typeof driverStatusSchema>;
export type Phase = z.infer<typeof phaseSchema>;
export type Operation = z.infer<typeof operationSchema>;
export type PlannedStep = z.infer<typeof stepSchema>;
export type ClusterSummary = z.infer<typeof clusterSummarySchema>;
export type NodeStatus = z.infer<typeof nodeStatusSchema>;
export type ClusterStatus = z.infer<typeof clusterStatusSchema>;
export type ClusterEvent = z.infer<typeof eventSchema>;
export type DaemonStatus = z.infer<typeof daemonStatusSchema>;
