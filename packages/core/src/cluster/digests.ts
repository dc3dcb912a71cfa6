// What a node's certificates and configuration are made from. Its marks hold these digests, to tell when it is behind.
import { isMapping, type Role, sha256 } from "@quorate/sdk/internal";
import { extraSans } from "./addresses.ts";
import type { MachineFacts } from "./observation.ts";
import type { ClusterRecord } from "./record.ts";

/** The order of keys says nothing, and nor does an empty list or mapping. */
export function canonicalForm(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(canonicalForm) : undefined;
  if (!isMapping(value)) return value;
  const entries = Object.keys(value)
    .sort()
    .map((key) => [key, canonicalForm(value[key])])
    .filter(([, inner]) => inner !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export const digestOf = (...parts: unknown[]): string => sha256(JSON.stringify(canonicalForm(parts)));

export function credentialsDigest(record: ClusterRecord, role: Role): string {
  const { encryptionAlgorithm, certificateValidityPeriod, etcd } = record.spec.kubeadm?.clusterConfiguration ?? {};
  const names = [extraSans(record).sort(), etcd?.local?.serverCertSANs, etcd?.local?.peerCertSANs];
  const terms = [encryptionAlgorithm, certificateValidityPeriod];
  return digestOf(record.reissues, record.endpoint, terms, role === "server" && names);
}

export function configurationDigest({ spec: { kubernetes, kubeadm }, reloads }: ClusterRecord, role: Role): string {
  const settings = [
    kubernetes?.version,
    kubeadm?.kubeletConfiguration,
    role === "server" && kubeadm?.clusterConfiguration,
  ];
  return digestOf(...settings, ...(reloads?.[role] ? [reloads[role]] : []));
}

/** The marks of a node that is in line with the record. */
export const currentMarks = (record: ClusterRecord, role: Role): { certificates: string; prepared: string } => ({
  certificates: credentialsDigest(record, role),
  prepared: configurationDigest(record, role),
});

/** What a hand-built node's marks say, until its first roll. */
export const BY_HAND = "by hand";

export const isByHand = ({ prepared = BY_HAND }: MachineFacts["marks"]): boolean => prepared === BY_HAND;

export function isOutdated(record: ClusterRecord, role: Role, marks: MachineFacts["marks"]): boolean {
  const { certificates, prepared } = currentMarks(record, role);
  return marks.rolling !== undefined || marks.certificates !== certificates || marks.prepared !== prepared;
}

/** A node's `network` mark: a digest of its routes, and then a word for the rules that guard them. */
export const networkMark = (routes: string): string => `${sha256(routes)} guarded`;

/** A node that has the routes and lacks only the rules works, and gets those with the next plan. */
export const hasRoutes = (mark: string | undefined, routes: string): boolean => mark?.split(" ")[0] === sha256(routes);
