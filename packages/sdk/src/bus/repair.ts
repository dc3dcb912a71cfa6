import { z } from "zod";
import { driverDefaultsSchema, type Endpoint, named, operation, plan, planFields, takesSnapshot } from "./fields.ts";

const nodes = z.array(z.string().max(300)).max(1000).optional();
const snapshot = z.string().max(300);

const repair = named.extend({
  only: nodes.describe("Replace only these nodes, even if others are unhealthy."),
  replace: nodes.describe("Replace these nodes, even if they are healthy."),
  removeMembers: z
    .array(z.string().regex(/^[\da-f]{1,16}$/, "must be a member's id in hexadecimal"))
    .max(100)
    .optional()
    .describe("Remove these etcd members, which Quorate did not add."),
  snapshot: takesSnapshot,
  ...planFields,
});

const lost = nodes.describe("Machines that are off, and stay off.");
const spec = z.unknown().optional().describe("A cluster file as JSON, which names new hosts for the lost ones.");
const recover = named.extend({
  lost,
  spec,
  snapshot: snapshot.optional().describe("An id. The default is the freshest surviving member, or the last snapshot."),
  ...planFields,
});
const restore = named.extend({
  lost,
  snapshot: snapshot.describe("An id, from `snapshot.list` or an upload."),
  spec,
  defaults: driverDefaultsSchema.optional(),
  ...planFields,
});

export const repairProtocol = {
  "repair.plan": { summary: "Says what `cluster.repair` would find and do.", request: repair, reply: plan },
  "cluster.repair": {
    summary: "Starts to replace dead nodes, and to clear a full database's alarm.",
    request: repair,
    reply: operation,
  },
  "recover.plan": { summary: "Says what `cluster.recover` would do and lose.", request: recover, reply: plan },
  "cluster.recover": {
    summary: "Starts to bring back a cluster that has lost quorum.",
    request: recover,
    reply: operation,
  },
  "restore.plan": { summary: "Says what `cluster.restore` would do and lose.", request: restore, reply: plan },
  "cluster.restore": {
    summary: "Starts to put a cluster back to a snapshot, also one that has no record or machines.",
    request: restore,
    reply: operation,
  },
} as const satisfies Record<string, Endpoint>;
