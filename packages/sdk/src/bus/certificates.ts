import { z } from "zod";
import { type Endpoint, named, operation, plan, planFields } from "./fields.ts";

/** RFC 5280's limit for a common name and for an organisation. */
const subjectPart = z.string().regex(/^[^\p{Cc}]{1,64}$/u, "must be 1 to 64 characters on one line");

export const credentialSchema = z.strictObject({
  user: subjectPart,
  groups: z.array(subjectPart).max(32).optional(),
  ttlMs: z.number().int().min(1000).describe("How long it is valid. Kubernetes cannot revoke it."),
});

const certificateSchema = z.object({
  node: z.string().nullable().describe("Null for one that the daemon holds."),
  name: z.string().describe("Its path on the node."),
  subject: z.string(),
  issuer: z.string(),
  authority: z.boolean(),
  expiresAt: z.string(),
});

export type Certificate = z.infer<typeof certificateSchema>;

const renew = named.extend(planFields);
const rotate = renew.extend({
  until: z.enum(["trust", "reissue"]).optional().describe("Stop after this stage. Send the request again to continue."),
});

export const certificateProtocol = {
  "certs.check": {
    summary: "Lists the certificates on the machines and in the daemon, those that expire soonest first.",
    forViewers: true,
    request: named,
    reply: z.object({
      certificates: z.array(certificateSchema),
      unread: z.array(z.object({ node: z.string(), why: z.string() })),
    }),
  },
  "renew.plan": { summary: "Says what `cluster.renew` would do.", request: renew, reply: plan },
  "cluster.renew": { summary: "Starts to renew every certificate, expired or not.", request: renew, reply: operation },
  "rotate.plan": { summary: "Says what `cluster.rotate` would do.", request: rotate, reply: plan },
  "cluster.rotate": {
    summary: "Starts to replace the CAs and the other keys, in stages.",
    request: rotate,
    reply: operation,
  },
  "rekey.plan": { summary: "Says what `cluster.rekey` would do.", request: renew, reply: plan },
  "cluster.rekey": { summary: "Starts to replace the key that encrypts Secrets.", request: renew, reply: operation },
  "secure.plan": { summary: "Says what `cluster.secure` would change and do.", request: renew, reply: plan },
  "cluster.secure": {
    summary: "Starts to give a cluster the safe defaults that it lacks.",
    request: renew,
    reply: operation,
  },
} as const satisfies Record<string, Endpoint>;
