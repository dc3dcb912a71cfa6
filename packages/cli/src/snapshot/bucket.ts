// How to reach the bucket of an `s3://` URL: from the flags, a cluster's spec, or AWS's variables, in that order.
import { existsSync } from "node:fs";
import { Flags } from "@oclif/core";
import {
  type AccessKey,
  accessKeyIn,
  type BucketSpec,
  bucketSchema,
  type Client,
  readAccessKey,
  refusal,
  type Spec,
} from "@quorate/sdk/internal";

export const bucketFlags = {
  "s3-endpoint": Flags.string({ summary: "The URL of the bucket's service. Also AWS_ENDPOINT_URL.", helpValue: "URL" }),
  "s3-region": Flags.string({ summary: "The bucket's region. Also AWS_REGION.", helpValue: "REGION" }),
  "credentials-file": Flags.string({
    summary: "A file with the bucket's access key. Also AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
    helpValue: "FILE",
  }),
};

export type BucketFlags = { readonly [Flag in keyof typeof bucketFlags]?: string };

export const isBucketUrl = (text: string): boolean => /^s3:\/\//i.test(text);

/** The settings for this bucket in the file, or else in one of the daemon's clusters. */
async function knownSettings(client: Client, bucket: string, file: Spec | undefined): Promise<BucketSpec | undefined> {
  const settingsIn = (spec: Spec | undefined): BucketSpec | undefined =>
    spec?.snapshots?.s3 && spec.snapshots.s3.bucket === bucket ? spec.snapshots.s3 : undefined;
  if (settingsIn(file)) return settingsIn(file);
  for (const { name } of (await client.request("cluster.list", {})).clusters) {
    const stored = settingsIn((await client.request("cluster.spec", { name })).spec);
    if (stored) return stored;
  }
}

/** Undefined leaves it to the daemon to read the spec's file, or to say that it is missing. */
async function accessKeyFor(flags: BucketFlags, known: BucketSpec | undefined): Promise<AccessKey | undefined> {
  const { env } = process;
  const read = (path: string): Promise<AccessKey> => readAccessKey(path, env.AWS_PROFILE || undefined);
  if (flags["credentials-file"]) return read(flags["credentials-file"]);
  if (known && existsSync(known.credentialsFile)) return undefined;
  if (env.AWS_ACCESS_KEY_ID || env.AWS_SECRET_ACCESS_KEY) return accessKeyIn(env, "The environment");
  return env.AWS_SHARED_CREDENTIALS_FILE ? read(env.AWS_SHARED_CREDENTIALS_FILE) : undefined;
}

export async function bucketOf(client: Client, url: string, flags: BucketFlags, file: Spec | undefined) {
  const [bucket = "", ...path] = url.slice("s3://".length).split("/");
  const { env } = process;
  const [given, candidate] = [flags["s3-endpoint"], await knownSettings(client, bucket, file)];
  const known = given && given.replace(/\/$/, "") !== candidate?.endpoint.replace(/\/$/, "") ? undefined : candidate;
  const endpoint = given || known?.endpoint || env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL;
  if (!endpoint)
    throw refusal(
      "usage",
      `Which service has the bucket ${bucket}?`,
      "Add --s3-endpoint URL or --file CLUSTER_FILE, or set AWS_ENDPOINT_URL. AWS's own is https://s3.REGION.amazonaws.com.",
    );
  const region = flags["s3-region"] || known?.region || env.AWS_REGION || env.AWS_DEFAULT_REGION || undefined;
  const key = path.join("/");
  const address = bucketSchema.omit({ credentialsFile: true }).safeParse({ endpoint, bucket, region, prefix: key });
  for (const {
    path: [part],
    message,
  } of address.error?.issues ?? [])
    throw refusal("usage", `For ${url}, the ${String(part)} ${message}`);
  return {
    from: { endpoint, bucket, region, credentialsFile: known?.credentialsFile },
    key,
    secrets: await accessKeyFor(flags, known),
  };
}
