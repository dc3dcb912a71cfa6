// The destinations that a spec names.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type BucketSpec, type FullSpec, readAccessKey } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../../cluster/record.ts";
import { Bucket, urlIn } from "./bucket.ts";
import type { Destination } from "./destination.ts";
import { MountedFolder } from "./mounted-folder.ts";

/** A bucket, or a folder's path. */
export type Place = BucketSpec | string;

export const placesOf = ({ snapshots }: FullSpec): Place[] =>
  [snapshots?.s3, snapshots?.folder].flatMap((place) => place || []);

/** The cluster's id is in the path, so that another cluster of the same name can share the destination. */
export const ownFolder = ({ name, id }: ClusterRecord): string => `${name}/${id}/`;

export const locationOf = (place: Place, record: ClusterRecord): string =>
  typeof place === "string" ? join(place, ownFolder(record)) : urlIn(place, ownFolder(record));

/** The access key is read each time, so that replacing its file takes no command. */
export const openPlace = async (place: Place, home: string): Promise<Destination> =>
  typeof place === "string"
    ? new MountedFolder(place, ["/", home])
    : new Bucket(place, await readAccessKey(place.credentialsFile));

/** Refuses a new destination whose folder or access key is missing. One that the cluster has may be out of order. */
export async function assertNewPlacesExist(
  record: ClusterRecord,
  wanted: FullSpec,
  signal: AbortSignal,
): Promise<void> {
  const known = record.stage === "proposed" ? [] : placesOf(record.spec);
  for (const place of placesOf(wanted)) {
    if (known.some((each) => isDeepStrictEqual(each, place))) continue;
    if (typeof place === "string") await new MountedFolder(place, ["/"]).assertMounted(ownFolder(record), signal);
    else await readAccessKey(place.credentialsFile);
  }
}
