// Validates a stored record. Keys that are not named here are kept as they are.
import { clusterName, EVERY_ADDRESS, type FullSpec, operationSchema, token, z } from "@quorate/sdk/internal";
import { type ClusterRecord, RECORD_VERSION } from "../cluster/record.ts";

const pair = z.looseObject({ cert: z.string(), key: z.string() });
const nodes = z.union([z.int().min(0), z.array(z.looseObject({}))]);
const nodeName = z.string().regex(/^[a-z0-9][a-z0-9.-]*$/);

const spec = z.looseObject({
  name: clusterName,
  driver: z.looseObject({ name: z.string() }),
  network: z.looseObject({ podCIDR: z.string(), serviceCIDR: z.string(), domain: z.string() }),
  servers: nodes,
  agents: nodes,
  ports: z.array(z.looseObject({})).optional(),
});

export const pkiSchema = z.looseObject({
  cluster: pair,
  etcd: pair,
  frontProxy: pair,
  serviceAccount: z.looseObject({ key: z.string(), pub: z.string() }),
  admin: pair,
});

/** A record without its operation, which is what a snapshot holds. */
export const clusterSchema = z.looseObject({
  version: z.literal(RECORD_VERSION),
  id: token,
  name: clusterName,
  createdAt: z.string(),
  stage: z.string(),
  spec,
  borrowed: z.boolean(),
  bare: z.boolean(),
  exposed: z.boolean(),
  nodes: z.array(
    z.looseObject({
      name: nodeName,
      slot: z.int().min(0),
      podCIDR: z.string(),
      voted: z.boolean(),
      peerUrl: z.string().optional(),
      ip: z.string().optional(),
      ipv6: z.string().optional(),
      leaving: z.looseObject({ spec: z.looseObject({ name: nodeName, role: z.string() }) }).optional(),
    }),
  ),
  lastSlot: z.int().min(0),
  seed: z.string(),
  localPort: z.int().min(1).max(65_535),
  authorities: pkiSchema.optional(),
  secretKeys: z
    .array(z.looseObject({ name: z.string(), secret: z.base64().optional() }))
    .min(1)
    .optional(),
  platform: z.looseObject({ kubernetes: z.string(), etcdImage: z.string(), pinned: z.looseObject({}) }).optional(),
  endpoint: z.looseObject({ host: z.string(), port: z.number() }).optional(),
  installed: z.array(z.string()),
});

const operation = operationSchema
  .pick({ id: true, cluster: true, clusterId: true, kind: true, state: true, startedAt: true, steps: true })
  .extend({ wanted: spec.optional() })
  .loose();

export const recordSchema = clusterSchema.extend({ operation });

/** In release 0.1.0, a port without an address listened on all. Today's default would move it to loopback. */
export function migratedSpec(spec: FullSpec): FullSpec {
  const ports = spec.ports?.map((port) => ({ ...port, address: port.address ?? EVERY_ADDRESS }));
  return ports ? { ...spec, ports } : spec;
}

/** Migrates the record's spec, and the one that an unfinished operation has yet to accept. */
export function migratedRecord(record: ClusterRecord): ClusterRecord {
  const { spec, operation } = record;
  const wanted = operation.wanted && migratedSpec(operation.wanted);
  return { ...record, spec: migratedSpec(spec), operation: wanted ? { ...operation, wanted } : operation };
}

/** Validates a value and returns it unchanged. Parsing would reorder its keys, and change what is made from it. */
export const validatedOnly = <T>(schema: z.ZodType): z.ZodType<T> =>
  z.custom<T>().superRefine((value, context) => {
    for (const { path, message } of schema.safeParse(value).error?.issues ?? [])
      context.addIssue({ code: "custom", path, message });
  });
