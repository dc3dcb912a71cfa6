// Reads a kubeadm node's files, to learn about it and its cluster. Changes nothing.

import { type Call, type FullSpec, type Machine, type ProblemError, refusal } from "@quorate/sdk/internal";
import type { MachineFacts } from "../../cluster/observation.ts";
import type { CaName, ClusterPki, ClusterRecord, KeyPair, SecretKey } from "../../cluster/record.ts";
import { hasKey, IN_CLEAR, mergedKeys } from "../../cluster/secret-keys.ts";
import { METADATA_PATH, type NodeMetadata, parseMetadata } from "../../kubeadm/node-metadata.ts";
import { KUBELET_CERTIFICATE, KUBERNETES, manifestPath, PKI, SECURITY_FILES } from "../../kubeadm/paths.ts";
import { keysIn } from "../../kubeadm/security.ts";
import { certificatesOn } from "../../observe/certificates.ts";
import { adminFrom, CA_INFO, createCAs } from "../../pki/authorities.ts";
import { caIn, certificatesIn, type Text } from "../../pki/pem.ts";
import type { Session } from "../../session/session.ts";
import { exec, fieldsOf, readFacts, script } from "../../session/shell.ts";
import readFilesScript from "./read-files.sh";

export const COMPONENTS = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "etcd"] as const;
const PAIRS = Object.values(CA_INFO).flatMap(({ file }) => [`${PKI}/${file}.crt`, `${PKI}/${file}.key`]);
const PATHS = [
  METADATA_PATH,
  ...COMPONENTS.map(manifestPath),
  ...PAIRS,
  `${PKI}/sa.key`,
  `${PKI}/sa.pub`,
  `${PKI}/apiserver.crt`,
  ...Object.values(SECURITY_FILES),
];

export const cannotAdopt = (message: string, hint?: string): ProblemError => refusal("cannot-adopt", message, hint);

export interface DiscoveredNode {
  readonly machine: Machine;
  /** The Node name in its kubelet's certificate, if it has one. */
  readonly nodeName?: string;
  /** Where its API server is, if it has one. */
  readonly serves?: { readonly address: string; readonly port: number; readonly sans: readonly string[] };
  readonly metadata?: NodeMetadata;
  readonly marks: MachineFacts["marks"];
  readonly lacks: readonly string[];
  /** Contents by path. They include private keys. */
  readonly files: ReadonlyMap<string, string>;
}

function servingIn(files: ReadonlyMap<string, string>): DiscoveredNode["serves"] {
  const manifest = files.get(manifestPath("kube-apiserver"));
  const flag = (name: string): string => manifest?.match(new RegExp(`--${name}=([\\d.]+)(?![\\w:])`))?.[1] ?? "";
  const [certificate] = certificatesIn(files.get(`${PKI}/apiserver.crt`) ?? "");
  const sans = [...(certificate?.subjectAltName ?? "").matchAll(/(?:DNS|IP Address):([^,\s]+)/g)];
  const serves = { address: flag("advertise-address"), port: Number(flag("secure-port")) };
  return manifest === undefined ? undefined : { ...serves, sans: sans.map(([, san = ""]) => san.toLowerCase()) };
}

export async function discoverNode(session: Session, machine: Machine, call: Call): Promise<DiscoveredNode> {
  const { name } = machine;
  const fields = fieldsOf(await exec(session, name, script("Reading its files", readFilesScript, ...PATHS), call));
  const files = new Map(
    fields.flatMap(([path, value]) => (path === "lacks" ? [] : [[path, Buffer.from(value, "base64").toString()]])),
  );
  const kubelet = (await certificatesOn(session, name, call)).find(({ name: path }) =>
    [KUBELET_CERTIFICATE.current, `${KUBERNETES}/kubelet.conf`].includes(path),
  );
  const metadata = files.get(METADATA_PATH);
  return {
    machine,
    nodeName: kubelet?.subject.replace("system:node:", ""),
    serves: servingIn(files),
    metadata: metadata === undefined ? undefined : parseMetadata(name, metadata),
    marks: (await readFacts(session, name, call)).marks,
    lacks: fields.flatMap(([key, value]) => (key === "lacks" ? value : [])),
    files,
  };
}

function textOf({ machine, files }: DiscoveredNode, path: string): Text {
  const text = files.get(path);
  if (text !== undefined) return { path: `${path} on ${machine.name}`, text };
  throw cannotAdopt(
    `${machine.name} has no ${path}`,
    "Quorate issues the certificates of new nodes, so it needs every CA's key, where kubeadm keeps it by default.",
  );
}

export const caOn = (server: DiscoveredNode, name: CaName): KeyPair =>
  caIn(textOf(server, `${PKI}/${CA_INFO[name].file}.crt`), textOf(server, `${PKI}/${CA_INFO[name].file}.key`));

/** The cluster's CAs, with a new admin credential. With an external etcd, the record gets a new, unused etcd CA. */
export async function pkiOn(server: DiscoveredNode, spec: FullSpec): Promise<ClusterPki> {
  const signers = await createCAs(spec, {
    cluster: caOn(server, "cluster"),
    frontProxy: caOn(server, "frontProxy"),
    etcd: spec.etcd?.external ? undefined : caOn(server, "etcd"),
  });
  const trusted = textOf(server, `${PKI}/sa.pub`).text;
  // During a rotation, the key that signs comes first. A hand-built cluster may trust others for good.
  const [signing = trusted] = trusted.match(/^.*?END PUBLIC KEY-+\n/s) ?? [];
  const isQuorates = server.metadata && !server.metadata.cluster?.handBuilt;
  const serviceAccount = { key: textOf(server, `${PKI}/sa.key`).text, pub: isQuorates ? signing : trusted };
  return { ...signers, serviceAccount, admin: await adminFrom(spec, signers) };
}

function secretKeysOn({ machine, files }: DiscoveredNode): SecretKey[] {
  const text = files.get(SECURITY_FILES.encryption);
  const keys = text === undefined ? [IN_CLEAR] : keysIn(text);
  if (keys) return keys;
  throw cannotAdopt(
    `${SECURITY_FILES.encryption} on ${machine.name}, which has the key of the Secrets, is not as Quorate wrote it`,
    "Copy it from another server, or restore a snapshot instead.",
  );
}

/** While the Secrets' key changes, the servers differ, but each can read what any other writes. */
export function securityOn(
  servers: readonly DiscoveredNode[],
  { security = {} }: FullSpec,
): Pick<ClusterRecord, "secretKeys" | "securityFiles"> {
  const keys = mergedKeys(...servers.map(secretKeysOn));
  const textOf = (path: string): string | undefined => servers.map(({ files }) => files.get(path)).find(Boolean);
  const hasOwnPolicy = typeof security.audit === "object" && security.audit.policyFile;
  return {
    secretKeys: hasKey({ secretKeys: keys }) ? keys : undefined,
    securityFiles: {
      auditPolicy: hasOwnPolicy ? textOf(SECURITY_FILES.auditPolicy) : undefined,
      oidcCa: textOf(SECURITY_FILES.oidcCa),
    },
  };
}
