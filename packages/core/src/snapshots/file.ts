// What a snapshot holds, and how all of it is checked.
import { createHash } from "node:crypto";
import { text } from "node:stream/consumers";
import { faultIn, formatPath, parseJson, specSchema, writeDurably, z } from "@quorate/sdk/internal";
import { type ClusterRecord, RECORD_VERSION } from "../cluster/record.ts";
import { type Applied, appliedSchema } from "../store/applied.ts";
import { clusterSchema, migratedSpec, pkiSchema } from "../store/record-schema.ts";
import { type Archive, type ArchiveFile, fileOf, packArchive, readArchive } from "./archive.ts";
import { bounded, type EncryptionOptions, encrypt, plainFile } from "./encryption.ts";
import { assertKnownVersion, InvalidSnapshot, type SnapshotManifest } from "./manifest.ts";

const CLUSTER = "cluster.json";
const APPLIED = "applied.json";
const DATABASE = "etcd.db";
const LARGEST_RECORD = 16 * 2 ** 20;
const LARGEST_APPLIED = 400 * 2 ** 20;
const SUM_BYTES = 32;

export type SavedCluster = Omit<ClusterRecord, "operation" | "seen">;

export interface Contents {
  readonly cluster: SavedCluster;
  /** The last applied manifests, files and registries, which the record's `applied` refers to. */
  readonly applied?: Applied;
  database(): AsyncIterable<Uint8Array>;
}

/** Validates the spec, except for the driver's settings, since that driver may not be installed here. */
function specFaultIn({ spec }: SavedCluster): string | undefined {
  const anyOf = (all: readonly (object | undefined)[]): z.ZodObject =>
    z.object(
      Object.fromEntries(all.flatMap((each) => Object.keys(each ?? {})).map((key) => [key, z.unknown().optional()])),
    );
  const { name, ...settings } = spec.driver;
  const machines = [spec.servers, spec.agents].flatMap((nodes) => (Array.isArray(nodes) ? nodes : []));
  const driver = { name, settings: anyOf([settings]), machineSettings: anyOf(machines.map(({ machine }) => machine)) };
  const [issue] = specSchema(driver).safeParse(spec).error?.issues ?? [];
  return issue && `\`${formatPath(["spec", ...issue.path])}\` is not valid`;
}

function parseCluster(json: unknown, manifest: SnapshotManifest): SavedCluster {
  assertKnownVersion(json, "its record", RECORD_VERSION);
  const schema = clusterSchema.extend({
    id: z.literal(manifest.clusterId),
    name: z.literal(manifest.cluster),
    spec: clusterSchema.shape.spec.extend({ name: z.literal(manifest.cluster) }),
    authorities: pkiSchema,
  });
  const fault = faultIn(schema, json) ?? specFaultIn(json as SavedCluster);
  if (fault) throw new InvalidSnapshot("damaged", `in ${CLUSTER}, ${fault}`);
  const cluster = json as SavedCluster;
  return { ...cluster, spec: migratedSpec(cluster.spec) };
}

/** Passes etcd's snapshot through, and fails unless its last 32 bytes are the SHA-256 of the rest. */
export async function* withEtcdSum(database: ArchiveFile["content"]): AsyncGenerator<Uint8Array> {
  const hash = createHash("sha256");
  let tail = Buffer.alloc(0);
  for await (const chunk of database) {
    const held = Buffer.concat([tail, chunk]);
    hash.update(held.subarray(0, -SUM_BYTES));
    tail = held.subarray(-SUM_BYTES);
    yield chunk;
  }
  if (!hash.digest().equals(tail))
    throw new InvalidSnapshot("damaged", `${DATABASE} does not match etcd's own checksum`);
}

async function readApplied(archive: Archive, key: string | undefined): Promise<Applied> {
  const json = parseJson(await text(bounded(plainFile(archive, APPLIED, key), LARGEST_APPLIED)));
  const fault = faultIn(appliedSchema, json);
  if (fault) throw new InvalidSnapshot("damaged", `in ${APPLIED}, ${fault}`);
  return appliedSchema.parse(json);
}

export async function readContents(archive: Archive, key: string | undefined): Promise<Contents> {
  const json = parseJson(await text(bounded(plainFile(archive, CLUSTER, key), LARGEST_RECORD)));
  const cluster = parseCluster(json, archive.manifest);
  const database = (): AsyncIterable<Uint8Array> => plainFile(archive, DATABASE, key);
  for await (const _chunk of withEtcdSum(database()));
  return { cluster, database, applied: cluster.applied === undefined ? undefined : await readApplied(archive, key) };
}

export interface NewSnapshot extends Pick<SnapshotManifest, "takenAt" | "reason" | "revision"> {
  readonly record: ClusterRecord;
  readonly applied?: Applied;
  readonly database: ArchiveFile;
  readonly encryption: EncryptionOptions;
}

/** Returns the archive's bytes, and the snapshot's own key if it is encrypted. */
export async function packSnapshot(taken: NewSnapshot): Promise<{ archive: AsyncIterable<Uint8Array>; key?: string }> {
  const { record, applied, database, encryption, ...about } = taken;
  const { operation: _operation, seen: _seen, ...cluster } = { ...record, applied: applied && record.applied };
  const json = (value: object): ArchiveFile => fileOf(`${JSON.stringify(value, null, 2)}\n`);
  const plain = { [CLUSTER]: json(cluster), ...(applied && { [APPLIED]: json(applied) }), [DATABASE]: database };
  const { files, key } = await encrypt(plain, encryption);
  return { archive: packArchive({ cluster: record.name, clusterId: record.id, ...about }, files), key };
}

/** The file appears only once it has been read back as a restore would read it. */
export async function writeSnapshot(path: string, snapshot: NewSnapshot): Promise<void> {
  const { archive, key } = await packSnapshot(snapshot);
  await writeDurably(path, archive, { check: async (draft) => readContents(await readArchive(draft), key) });
}
