// What each node remembers of the record, so that `adopt` can make that again. It holds no key.
import { type FullSpec, type MachineFile, parseJson, refusal, token, z } from "@quorate/sdk/internal";
import type { ClusterNode, ClusterRecord } from "../cluster/record.ts";
import { asItIs, clusterSchema } from "../store/record-schema.ts";

export const NOTE = "/etc/quorate/node.json";
const NOTE_VERSION = 1;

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

export interface Note {
  readonly version: typeof NOTE_VERSION;
  readonly id: string;
  readonly name: string;
  readonly writtenAt: string;
  readonly node: Pick<ClusterNode, "name" | "role" | "slot" | "handBuilt" | "machine">;
  /** Only servers have this. */
  readonly cluster?: Pick<ClusterRecord, Kept> & { readonly spec: Pick<FullSpec, Settled> };
}

const { shape } = clusterSchema;
const noteSchema = asItIs<Note>(
  z.looseObject({
    version: z.literal(NOTE_VERSION),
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

function clusterPart(record: ClusterRecord): Note["cluster"] {
  const { createdAt, localPort, endpoint, formerHost, shortcut, reissues, reloads, platform, handBuilt } = record;
  const { driver, network, kubernetes, kubeadm, api, etcd, proxy, patience } = record.spec;
  const spec = { driver, network, kubernetes, kubeadm, api, etcd, proxy, patience };
  return { createdAt, localPort, endpoint, formerHost, shortcut, reissues, reloads, platform, handBuilt, spec };
}

export function noteFor(record: ClusterRecord, { name, role, slot, handBuilt, machine }: ClusterNode): MachineFile {
  const note: Note = {
    version: NOTE_VERSION,
    id: record.id,
    name: record.name,
    writtenAt: new Date().toISOString(),
    // The way to a borrowed host is the file's to say.
    node: { name, role, slot, handBuilt, machine: record.borrowed ? undefined : machine },
    cluster: role === "server" ? clusterPart(record) : undefined,
  };
  return { path: NOTE, content: JSON.stringify(note, null, 2), mode: 0o600 };
}

export function readNote(machine: string, text: string): Note {
  const json = parseJson(text);
  const note = noteSchema.safeParse(json).data;
  if (note) return note;
  throw Number((json as Partial<Note> | undefined)?.version) > NOTE_VERSION
    ? refusal("state-too-new", `${NOTE} on ${machine} is from a newer Quorate`, "Use that one.")
    : refusal("state-unreadable", `${NOTE} on ${machine} is damaged`, "Restore a snapshot instead.");
}
