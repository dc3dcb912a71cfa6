// Where copies of a cluster's snapshots go, under `snapshots`.
import { z } from "zod";
import * as value from "./values.ts";

const s3 = z.strictObject({
  endpoint: value.url("https", "http").describe("The service's URL."),
  bucket: z.string().describe("The bucket, which must exist."),
  prefix: z.string().optional().describe("What each object's key begins with."),
  region: z.string().optional().describe("The bucket's region."),
  credentialsFile: value.localPath.optional().describe("A file with the access key, on the daemon's machine."),
});

export const backups = {
  s3: value.orNone(s3).describe("A bucket that gets an encrypted copy of each snapshot. `false` removes the key."),
  folder: value.orNone(value.localPath).describe("The same, for a mounted folder on the daemon's machine."),
};
