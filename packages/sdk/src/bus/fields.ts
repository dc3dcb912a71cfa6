// What the requests have in common.
import { z } from "zod";
import { clusterName } from "../spec/values.ts";
import { LONGEST_TIMEOUT_MS } from "../time.ts";
import { changeSchema, operationSchema, stepSchema } from "./messages.ts";

export const named = z.strictObject({ name: clusterName });
export const timeoutMs = z.number().positive().max(LONGEST_TIMEOUT_MS).optional();
export const token = z.string().regex(/^[\w-]{1,64}$/, 'must be up to 64 letters, digits, "-" and "_"');
export const confirm = z.string().optional().describe("The cluster's id, for a request that destroys something.");
/** What a request that has a plan takes beside its own fields. */
export const terms = {
  confirm,
  digest: token.optional().describe("Of the plan that was agreed to. The request is refused if that no longer holds."),
  timeoutMs,
};
export const takesSnapshot = z.boolean().optional().describe("False removes a server with no snapshot before it.");
export const operation = z.object({ operation: operationSchema });

/** Settings for each driver by name, used where a new cluster's spec is silent. */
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
  digest: z.string().describe("Of the changes and the losses. Send it beside `confirm`."),
});

export interface Endpoint {
  readonly summary: string;
  /** It changes nothing and reveals no secret. */
  readonly forViewers?: true;
  /** It must not be done twice, so a repeat gets the first answer. */
  readonly once?: true;
  readonly request: z.ZodObject;
  readonly reply: z.ZodObject;
}
