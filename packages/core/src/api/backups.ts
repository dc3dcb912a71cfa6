import {
  type AccessKey,
  abortable,
  type RequestOf,
  readAccessKey,
  refusal,
  SNAPSHOT_WITHIN_MS,
  within,
} from "@quorate/sdk/internal";
import type { Backups } from "../monitor/backups.ts";
import { Bucket } from "../snapshots/backups/bucket.ts";
import { fetchBackup, listBackups } from "../snapshots/backups/catalogue.ts";
import { MountedFolder } from "../snapshots/backups/mounted-folder.ts";
import type { SnapshotFolder } from "../snapshots/folder.ts";
import type { Store } from "../store/store.ts";
import type { Handlers } from "./handlers.ts";

const LIST_WITHIN_MS = 5 * 60_000;

async function bucketAt(from: Exclude<RequestOf<"backup.list">["from"], string>, secrets?: AccessKey): Promise<Bucket> {
  const accessKey = secrets ?? (from.credentialsFile && (await readAccessKey(from.credentialsFile)));
  if (accessKey) return new Bucket(from, accessKey);
  const hint = "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or add --credentials-file FILE.";
  throw refusal("bad-access-key", `There is no access key for the bucket ${from.bucket}`, hint);
}

export function backupHandlers(backups: Backups, store: Store, files: SnapshotFolder): Partial<Handlers> {
  return {
    "backup.sync": async ({ name }) => ({ destinations: await backups.sync(store.get(name)) }),
    async "backup.list"({ from, secrets }) {
      const place = typeof from === "string" ? new MountedFolder(from) : await bucketAt(from, secrets);
      return within(LIST_WITHIN_MS, undefined, (signal) => abortable(listBackups(place, signal), signal));
    },
    async "backup.fetch"({ name, from, key, secrets }) {
      const bucket = await bucketAt(from, secrets);
      return {
        snapshot: await within(SNAPSHOT_WITHIN_MS, undefined, (signal) =>
          fetchBackup(bucket, key, { name, files }, signal),
        ),
      };
    },
  };
}
