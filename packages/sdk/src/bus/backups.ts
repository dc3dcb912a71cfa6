import { z } from "zod";
import { problemSchema } from "../problem.ts";
import { bucketSchema, objectKey } from "../spec/backups.ts";
import { absolutePath } from "../spec/values.ts";
import { type Endpoint, named } from "./fields.ts";
import { snapshotSchema } from "./snapshots.ts";

const printable = z.string().regex(/^[!-~]+$/, "must be ASCII with no spaces");

export const accessKeySchema = z.strictObject({
  AWS_ACCESS_KEY_ID: printable,
  AWS_SECRET_ACCESS_KEY: z.string().regex(/^[^\n\0]+$/, "must be one line"),
  AWS_SESSION_TOKEN: printable.optional(),
});

export type AccessKey = z.infer<typeof accessKeySchema>;

const bucket = bucketSchema.partial({ credentialsFile: true });
const secrets = accessKeySchema.optional().describe("Used in place of `credentialsFile`. The daemon does not keep it.");

export const backupProtocol = {
  "backup.sync": {
    summary: "Copies to the cluster's bucket and folder what they lack, now, and answers once that is read back.",
    request: named,
    reply: z.object({
      destinations: z.array(
        z.object({
          location: z.string().describe("The folder that has this cluster's copies, as a path or an `s3://` URL."),
          error: problemSchema.optional(),
        }),
      ),
    }),
  },
  "backup.list": {
    summary: "Lists the snapshots in a bucket or a folder, newest first. It needs no cluster.",
    request: z.strictObject({
      from: z.union([bucket, absolutePath]).describe("A bucket, or a folder on the daemon's machine."),
      secrets,
    }),
    reply: z.object({ snapshots: z.array(snapshotSchema), unreadable: z.array(problemSchema) }),
  },
  "backup.fetch": {
    summary: "Brings a snapshot from a bucket to the daemon, verified, for a restore. It needs no cluster.",
    once: true,
    request: named.extend({ from: bucket.omit({ prefix: true }), key: objectKey.min(1), secrets }),
    reply: z.object({ snapshot: snapshotSchema }),
  },
} as const satisfies Record<string, Endpoint>;
