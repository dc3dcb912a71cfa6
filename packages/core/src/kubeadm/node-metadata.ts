// What each node remembers of the record, so that `adopt` can make that again. It holds no key.
import { type FullSpec, type MachineFile, parseJson, refusal, token, z } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { asItIs, clusterSchema } from "../store/record-schema.ts";

export const METADATA_PATH = "/etc/quorate/node.json";
const METADATA_VERSION = 1;

type Settled = "driver" | "network" | "kubernetes" | "kubeadm" | "api" | "etcd" | "proxy" | "patience";
type Kept =
  | "createdAt"
  | "localPort"
  | "endpoint"
  | "formerHost"
  | "shortcut"
  | "reissues"
  | "reloads"
  | "platform"
  | "handBuilt";

export interface NodeMetadata {
  readonly version: typeof METADATA_VERSION;
  readonly id: string;
  readonly name: string;
  readonly writtenAt: string;
  readonly node: Pick<ClusterNode, "name" | "role" | "slot" | "handBuilt" | "machine">;
  /** Only servers have this. */
  readonly cluster?: Pick<ClusterRecord, Kept> & { readonly spec: Pick<FullSpec, Settled> };
}

const { shape } = clusterSchema;
const metadataSchema = asItIs<NodeMetadata>(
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

function clusterPart(record: ClusterRecord): NodeMetadata["cluster"] {
  const { createdAt, localPort, endpoint, formerHost, shortcut, reissues, reloads, platform, handBuilt } = record;
  const { driver, network, kubernetes, kubeadm, api, etcd, proxy, patience } = record.spec;
  const spec = { driver, network, kubernetes, kubeadm, api, etcd, proxy, patience };
  return { createdAt, localPort, endpoint, formerHost, shortcut, reissues, reloads, platform, handBuilt, spec };
}

export function metadataFile(
  record: ClusterRecord,
  { name, role, slot, handBuilt, machine }: ClusterNode,
): MachineFile {
  const note: NodeMetadata = {
    version: METADATA_VERSION,
    id: record.id,
    name: record.name,
    writtenAt: new Date().toISOString(),
    // The way to a borrowed host is the file's to say.
    node: { name, role, slot, handBuilt, machine: record.borrowed ? undefined : machine },
    cluster: role === "server" ? clusterPart(record) : undefined,
  };
  return { path: METADATA_PATH, content: JSON.stringify(note, null, 2), mode: 0o600 };
}

export function parseMetadata(machine: string, text: string): NodeMetadata {
  const json = parseJson(text);
  const note = metadataSchema.safeParse(json).data;
  if (note) return note;
  throw Number((json as Partial<NodeMetadata> | undefined)?.version) > METADATA_VERSION
    ? refusal("state-too-new", `${METADATA_PATH} on ${machine} is from a newer Quorate`, "Use that one.")
    : refusal("state-unreadable", `${METADATA_PATH} on ${machine} is damaged`, "Restore a snapshot instead.");
}
