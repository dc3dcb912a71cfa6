// What the requests have in common.
import { z } from "zod";
import { clusterName } from "../spec/values.ts";
import { LONGEST_TIMEOUT_MS } from "../time.ts";
import { changeSchema, operationSchema, stepSchema } from "./messages.ts";

export const named = z.strictObject({ name: clusterName });
export const timeoutMs = z.number().positive().max(LONGEST_TIMEOUT_MS).optional();
export const token = z.string().regex(/^[\w-]{1,64}$/, 'must be up to 64 letters, digits, "-" and "_"');
export const confirm = z.string().optional().describe("The cluster's id, for a request that destroys something.");
/** The fields that every request with a plan accepts in addition to its own. */
export const planFields = {
  confirm,
  digest: token
    .optional()
    .describe("The `digest` of the confirmed plan. The request is refused if the plan has changed."),
  timeoutMs,
};
export const takesSnapshot = z.boolean().optional().describe("False skips the snapshot before a server is removed.");
export const operation = z.object({ operation: operationSchema });

/** Settings for each driver by name, for the keys that a new cluster's spec omits. */
export const driverDefaultsSchema = z.record(z.string(), z.record(z.string(), z.unknown()));
export type DriverDefaults = z.infer<typeof driverDefaultsSchema>;

export const plan = z.object({
  cluster: z.string(),
  clusterId: z.string(),
  findings: z.array(z.string()),
  changes: z.array(changeSchema).describe("Each key of the spec that would change."),
  losses: z.array(z.string()).describe("What would be lost or interrupted, and so needs `confirm`."),
  loss: z.string().nullable().describe("The same, as one text."),
  removes: z.array(z.string()),
  lostVolumes: z.array(z.string()),
  steps: z.array(stepSchema),
  partial: z.boolean(),
  digest: z.string().describe("A digest of the changes and the losses. Send it with `confirm`."),
});

export interface Endpoint {
  readonly summary: string;
  /** It changes nothing and reveals no secret. */
  readonly forViewers?: true;
  /** It is not idempotent, so a repeated request gets the first one's reply. */
  readonly once?: true;
  readonly request: z.ZodObject;
  readonly reply: z.ZodObject;
}
