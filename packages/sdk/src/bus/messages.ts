// What the daemon tells its clients. A client ignores the fields, phases, states and event types that it does not know.

import { z } from "zod";
import { problemSchema } from "../problem.ts";
import { descriptionSchema } from "../remote/description.ts";
import { drillReportSchema } from "./drill.ts";

/** An open enum: one of these values today, but a later release may add more. */
const open = <const Value extends string>(...values: Value[]): z.ZodType<Value> =>
  z.string().meta({ examples: values }) as unknown as z.ZodType<Value>;

const phaseSchema = open(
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

export const changeSchema = z.object({
  path: z.string().describe("Such as `api.sans` or `agents[db].labels.zone`."),
  from: z
    .unknown()
    .optional()
    .describe("Absent for an addition. A secret is masked, and a file's content is a digest."),
  to: z.unknown().optional().describe("Absent for a removal."),
});

export const operationSchema = z.object({
  id: z.string(),
  cluster: z.string(),
  clusterId: z.string(),
  kind: z.string().describe("The verb that started it: `repair` for `cluster.repair`. A first apply is a `create`."),
  state: open("running", "succeeded", "failed", "refused", "cancelled"),
  requestId: z.string().optional().describe("The id of the request that started it."),
  user: z.string().optional().describe("The user of the bus who started it, or `daemon`."),
  startedAt: z.string(),
  endedAt: z.string().optional(),
  steps: z
    .number()
    .describe("How many steps have run to their end. With none, and no `changes`, there was nothing to do."),
  changes: z.array(changeSchema).optional().describe("The keys of the spec that it changes."),
  error: problemSchema.optional(),
  paused: problemSchema.optional().describe("Why a running operation is paused, and the secrets that it needs."),
  drill: drillReportSchema.optional().describe("What a drill has found."),
});

export const stepSchema = z.object({
  id: z.string().describe("Not public: ids and titles may change between releases."),
  title: z.string().describe("What the step does, in an operator's words."),
  node: z.string().optional(),
  after: z.array(z.string()),
  holds: z.string().optional(),
  survives: z.number().optional().describe("How many server failures etcd survives once this step is done."),
});

export const clusterSummarySchema = z.object({
  name: z.string(),
  id: z.string(),
  driver: z.string(),
  kubernetesVersion: z.string().nullable(),
  endOfLife: z
    .object({ date: z.string(), passed: z.boolean() })
    .optional()
    .describe("The last day on which its minor of Kubernetes gets fixes. Left out if Quorate does not know it."),
  servers: z.number(),
  agents: z.number(),
  createdAt: z.string(),
  phase: phaseSchema.describe("As of `observedAt`, unless an operation is running."),
  observedAt: z.string().nullable(),
  endpoint: z.string().nullable().describe("The API's URL from the daemon's machine."),
  operation: operationSchema.describe("The running operation, or else the last."),
});

export const nodeStatusSchema = z.object({
  name: z.string(),
  role: open("server", "agent"),
  address: z.string().nullable(),
  ready: z.boolean(),
  etcd: open("leader", "voter", "learner").nullable(),
  machine: open("running", "stopped", "unreachable", "unclaimed", "absent"),
  reason: open(
    "MachineMissing",
    "MachineStopped",
    "MachineUnreachable",
    "AwaitingRejoin",
    "EtcdNotMember",
    "EtcdLearner",
    "EtcdUnhealthy",
    "ApiServerNotReady",
    "CertificateExpired",
    "ApiUnavailable",
    "NodeMissing",
    "NetworkNotReady",
    "NodeNotReady",
  )
    .nullable()
    .describe("Why the node is not ready, for a program. `ApiUnavailable` means that no API server can say."),
  problem: z.string().nullable().describe("The same for a person. Its wording may change."),
});

export const clusterStatusSchema = clusterSummarySchema.extend({
  faultTolerance: z
    .number()
    .nullable()
    .describe("How many more servers can fail before etcd loses quorum. Null when etcd cannot be asked."),
  quorum: z.boolean().nullable().describe("Whether etcd has a leader. Null when too few servers can be asked."),
  leader: z.string().nullable().describe("The server that leads etcd, or an external etcd's endpoint."),
  alarms: z.array(z.string()).describe("etcd's alarms, such as `NOSPACE`."),
  database: z
    .object({ bytes: z.number(), quotaBytes: z.number() })
    .nullable()
    .describe("The largest of the servers' etcd databases, and the size at which etcd stops taking writes."),
  certificates: z
    .array(z.object({ name: z.string(), expiresAt: z.string() }))
    .describe("The CAs, the admin credential, and what each etcd and API server serves. Soonest first."),
  nodes: z.array(nodeStatusSchema),
  addons: z
    .array(
      z.object({
        name: z.string(),
        enabled: z.boolean(),
        ready: z.boolean().nullable().describe("Null when it is off, or the API cannot be asked."),
        problem: z.string().nullable(),
      }),
    )
    .describe("Every built-in add-on."),
  backups: z
    .object({
      lastSnapshotAt: z.string().nullable(),
      destinations: z.array(z.object({ location: z.string(), state: open("copied", "copying", "failing") })),
    })
    .optional()
    .describe("The newest snapshot that the daemon has, and whether each bucket or folder has a copy of them all."),
  externalEtcd: z
    .array(z.object({ endpoint: z.string(), healthy: z.boolean(), leader: z.boolean() }))
    .optional()
    .describe("The members of an etcd that is not on the servers."),
  paused: problemSchema.optional().describe("Why the daemon cannot probe the cluster, if it lacks a secret."),
  problems: z.array(z.string()).describe("Why the cluster is not Ready."),
  notes: z
    .array(z.string())
    .describe("What is worth knowing and does not affect the phase, such as a Node that Quorate did not make."),
  advice: z.string().nullable().describe("The command that would bring the cluster back, in a sentence."),
});

/** Stands for the operation's id in an event that belongs to no operation. */
export const WATCH = "watch";

export const eventSchema = z.object({
  cluster: z.string(),
  clusterId: z.string(),
  operation: z.string().describe("Its id, or `watch` outside an operation."),
  seq: z.number().describe("Counts a cluster's events from 1, without gaps."),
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
    "phase.changed",
    "quorum.changed",
    "leader.changed",
    "members.changed",
    "node.changed",
    "alarms.changed",
    "database.changed",
    "certificates.changed",
    "repair.pending",
    "repair.held",
    "repair.started",
    "repair.failed",
    "renewal.started",
    "renewal.failed",
    "snapshot.saved",
    "snapshot.failed",
    "backup.saved",
    "backup.failed",
  ),
  message: z.string(),
  step: stepSchema.pick({ id: true, title: true, node: true }).optional(),
  planned: z
    .record(z.string(), z.number())
    .optional()
    .describe('With `operation.planned`: how many steps each node has, and under `""` the cluster itself.'),
  durationMs: z.number().optional(),
  change: z
    .object({ node: z.string().optional(), from: z.string().nullable(), to: z.string() })
    .optional()
    .describe("With `*.changed`. `from` is null where the daemon had not seen it before."),
});

export const daemonStatusSchema = z.object({
  pid: z.number(),
  version: z.string(),
  build: z.number().describe("When this copy was built, which orders builds of one version."),
  runtime: z.string(),
  home: z.string(),
  homeId: z.string().optional().describe("Tells this state folder from any other, whatever their paths."),
  startedAt: z.string(),
  foreground: z.boolean().describe("It was started by `quorate daemon run`, so the CLI never replaces it."),
  runningOperations: z.number(),
  nats: z.object({ url: z.string(), pid: z.number().nullable(), version: z.string() }),
});

export const ROLES = ["admin", "viewer", "driver"] as const;

export const userSchema = z.object({
  name: z.string(),
  role: open(...ROLES),
  driver: z.string().optional().describe("The one driver that a user with that role may serve."),
  createdAt: z.string(),
});

export const driverStatusSchema = z.object({
  name: z.string(),
  kind: open("built-in", "plug-in", "remote"),
  source: z.string().nullable().describe("A plug-in's package or path, or the user who serves a remote driver."),
  state: open("ready", "away", "failed"),
  problem: problemSchema.optional(),
  description: descriptionSchema.optional().describe("For all but the built-in drivers, once they have answered."),
});

export type BusUser = z.infer<typeof userSchema>;
export type DriverStatus = z.infer<typeof driverStatusSchema>;
export type Phase = z.infer<typeof phaseSchema>;
export type SpecChange = z.infer<typeof changeSchema>;
export type Operation = z.infer<typeof operationSchema>;
export type PlannedStep = z.infer<typeof stepSchema>;
export type ClusterSummary = z.infer<typeof clusterSummarySchema>;
export type NodeStatus = z.infer<typeof nodeStatusSchema>;
export type ClusterStatus = z.infer<typeof clusterStatusSchema>;
export type ClusterEvent = z.infer<typeof eventSchema>;
export type DaemonStatus = z.infer<typeof daemonStatusSchema>;
