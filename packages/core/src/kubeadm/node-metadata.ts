// The part of the record that each node stores, from which `adopt` can recreate a lost record. It holds no keys.

import { type MachineFile, parseJson, refusal, token, z } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { pick, ROLLOUT_KEYS } from "../cluster/spec-keys.ts";
import { clusterSchema, validatedOnly } from "../store/record-schema.ts";

export const METADATA_PATH = "/etc/quorate/node.json";
const METADATA_VERSION = 1;

const SPEC_KEYS = ["driver", "network", ...ROLLOUT_KEYS, "etcd", "proxy", "patience"] as const;
const ENDPOINT_KEYS = ["localPort", "endpoint", "formerHost", "shortcut"] as const;
const RECORD_KEYS = ["createdAt", ...ENDPOINT_KEYS, "reissues", "reloads", "platform", "handBuilt"] as const;

const clusterPart = (record: ClusterRecord) => ({ ...pick(record, RECORD_KEYS), spec: pick(record.spec, SPEC_KEYS) });

export interface NodeMetadata {
  readonly version: typeof METADATA_VERSION;
  readonly id: string;
  readonly name: string;
  readonly writtenAt: string;
  readonly node: Pick<ClusterNode, "name" | "role" | "slot" | "handBuilt" | "machine">;
  /** Only servers have this. */
  readonly cluster?: ReturnType<typeof clusterPart>;
}

const { shape } = clusterSchema;
const metadataSchema = validatedOnly<NodeMetadata>(
  z.looseObject({
    version: z.literal(METADATA_VERSION),
    id: token,
    name: shape.name,
    writtenAt: z.string(),
    node: shape.nodes.element.pick({ name: true, slot: true }).extend({ role: z.enum(["server", "agent"]) }),
    cluster: clusterSchema
      .pick({ createdAt: true, localPort: true, endpoint: true, platform: true })
      .extend({ spec: shape.spec.pick({ driver: true, network: true }) })
      .optional(),
  }),
);

export function metadataFile(
  record: ClusterRecord,
  { name, role, slot, handBuilt, machine }: ClusterNode,
): MachineFile {
  const metadata: NodeMetadata = {
    version: METADATA_VERSION,
    id: record.id,
    name: record.name,
    writtenAt: new Date().toISOString(),
    // How to reach a user's own host comes from the cluster file, so it is not stored.
    node: { name, role, slot, handBuilt, machine: record.borrowed ? undefined : machine },
    cluster: role === "server" ? clusterPart(record) : undefined,
  };
  return { path: METADATA_PATH, content: JSON.stringify(metadata, null, 2), mode: 0o600 };
}

export function parseMetadata(machine: string, text: string): NodeMetadata {
  const json = parseJson(text);
  const metadata = metadataSchema.safeParse(json).data;
  if (metadata) return metadata;
  throw Number((json as Partial<NodeMetadata> | undefined)?.version) > METADATA_VERSION
    ? refusal("state-too-new", `${METADATA_PATH} on ${machine} is from a newer Quorate`, "Upgrade Quorate.")
    : refusal("state-unreadable", `${METADATA_PATH} on ${machine} is damaged`, "Restore a snapshot instead.");
}
