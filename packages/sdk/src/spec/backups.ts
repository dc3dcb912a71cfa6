// Where copies of a cluster's snapshots go, under `snapshots`.
import { z } from "zod";
import * as value from "./values.ts";

/** A URL cannot name a key with these parts, since it resolves them. */
export const objectKey = z
  .string()
  .max(800)
  .refine((key) => !/^\/|\/\/|(^|\/)\.\.?(\/|$)|\p{Cc}/u.test(key), {
    error: 'must be a path such as backups/prod/, with no "/" in front and no empty, "." or ".." part',
  });

export const bucketSchema = z.strictObject({
  endpoint: value.url("https", "http").describe("The service's URL. AWS's is `https://s3.REGION.amazonaws.com`."),
  bucket: value.text
    .pipe(z.string().regex(/^[a-z\d][\w.-]{2,254}$/i, 'must be a bucket\'s name alone, with no "s3://" or "/"'))
    .describe("The bucket, which must exist."),
  prefix: objectKey.optional().describe("The folder in the bucket that the copies go to."),
  region: z
    .string()
    .regex(/^[\w-]{1,64}$/, "must be a region such as eu-west-1")
    .optional()
    .describe("The bucket's region. The default is the one in an endpoint of AWS's, or else `us-east-1`."),
  credentialsFile: value.localPath.describe(
    "A file with `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`, on the daemon's machine.",
  ),
});

export type BucketSpec = z.output<typeof bucketSchema>;
export type BucketAddress = Omit<BucketSpec, "credentialsFile">;

export const backups = {
  s3: value
    .orNone(bucketSchema)
    .describe("A bucket that gets an encrypted copy of each snapshot. It needs `recipients`. `false` removes the key."),
  folder: value.orNone(value.localPath).describe("The same, for a mounted folder on the daemon's machine."),
};

export const HOW_TO_MAKE_A_KEY =
  "Make a key with `age-keygen -o key.txt`, and put the public key that it prints in `snapshots.recipients`. Keep key.txt away from the daemon's machine.";

/** The daemon makes no key of its own, since that would be lost with the folder that the backups are to replace. */
export const unencryptedBackups = (snapshots: { s3?: unknown; folder?: unknown; recipients?: unknown[] } = {}) =>
  (["s3", "folder"] as const)
    .filter((key) => snapshots[key] && !snapshots.recipients?.length)
    .map((key) => ({
      path: ["snapshots", key],
      atKey: true,
      message: "needs `snapshots.recipients`, since each copy is encrypted",
      hint: HOW_TO_MAKE_A_KEY,
    }));
