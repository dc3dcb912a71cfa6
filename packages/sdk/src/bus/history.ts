import { z } from "zod";
import { clusterName } from "../spec/values.ts";
import type { Endpoint } from "./fields.ts";

export const MOST_HISTORY_ENTRIES = 100_000;

export const historyEntrySchema = z.object({
  id: z.string().describe("If the request started an operation, that has the same id."),
  time: z.string(),
  user: z
    .string()
    .nullable()
    .describe("Whom NATS authenticated, or `daemon` for what the daemon did by itself. Null if NATS did not say."),
  action: z.string().describe("The request, such as `cluster.apply`."),
  cluster: z.string().optional(),
  details: z.record(z.string(), z.unknown()).optional().describe("Those fields of the request that hold no secret."),
  keys: z.array(z.string()).optional().describe("The keys of the spec that changed, without their values."),
  outcome: z
    .string()
    .meta({ examples: ["running", "succeeded", "failed", "refused", "cancelled", "repeated", "unknown"] })
    .describe("`unknown` until the request ends, and for good if the daemon stopped first. `repeated` for a retry."),
  error: z.string().optional().describe("The error's code."),
  exitCode: z.number().optional(),
});

export type HistoryEntry = z.infer<typeof historyEntrySchema>;

export const historyProtocol = {
  "history.list": {
    summary: "Gives who changed something, ran a command or took a credential, oldest first. It outlives a cluster.",
    forViewers: true,
    request: z.strictObject({
      name: clusterName.optional().describe("Only this cluster's entries."),
      user: z.string().optional().describe("Only this user's."),
      since: z.iso.datetime({ offset: true }).optional(),
      limit: z.int().min(1).max(MOST_HISTORY_ENTRIES).optional().describe("Only the newest. The default is 1000."),
    }),
    reply: z.object({
      entries: z.array(historyEntrySchema),
      earlier: z.number().describe("How many more entries `limit` has left out."),
      damaged: z.number().describe("How many lines of the daemon's file cannot be read."),
    }),
  },
} as const satisfies Record<string, Endpoint>;
