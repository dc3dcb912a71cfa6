import { z } from "zod";
import { type Endpoint, named } from "./fields.ts";

export const ACCESS_ROLES = ["view", "edit", "admin"] as const;

/** A certificate's common name has at most 64 characters, and a grant's id takes 9 of them. */
const person = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._@+-]{0,54}$/u, 'must be up to 55 letters, digits and "._@+-", with no spaces');

const server = z
  .string()
  .refine(
    (url) => /^https:\/\/[^\s/@?#]+\/?$/.test(url) && URL.canParse(url),
    "must be https://HOST:PORT, such as https://k8s.example.com:6443",
  );

export const grantSchema = z.object({
  id: z.string(),
  user: z.string(),
  role: z.string().meta({ examples: [...ACCESS_ROLES] }),
  kubernetesUser: z.string().describe("The name that Kubernetes and its audit log know: the user, `#` and the id."),
  grantedBy: z.string().nullable(),
  grantedAt: z.string(),
  expiresAt: z.string(),
});

export type Grant = z.infer<typeof grantSchema>;

export const accessProtocol = {
  "access.grant": {
    summary: "Gives a person a kubeconfig with a role. It ends their grants of other roles.",
    once: true,
    request: named.extend({
      user: person,
      role: z.enum(ACCESS_ROLES),
      ttlMs: z.int().min(1000).optional().describe("The default is 30 days, or the certificates' validity if less."),
      server: server.optional().describe("The API's URL from that person's machine, such as a tunnel's."),
    }),
    reply: z.object({
      grant: grantSchema,
      replaced: z.array(grantSchema),
      server: z.string(),
      context: z.string(),
      kubeconfig: z.string(),
      notes: z.array(z.string()).describe("What limits the address in `server`."),
    }),
  },
  "access.list": {
    summary: "Asks the cluster for the grants that are in force.",
    forViewers: true,
    request: named,
    reply: z.object({ grants: z.array(grantSchema) }),
  },
  "access.revoke": {
    summary: "Ends all of a person's grants, at once and for good.",
    once: true,
    request: named.extend({ user: person }),
    reply: z.object({ revoked: z.array(grantSchema) }),
  },
} as const satisfies Record<string, Endpoint>;
