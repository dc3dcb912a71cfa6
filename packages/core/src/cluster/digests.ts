// Digests of the inputs to a node's certificates and configuration. A node whose marks hold others is outdated.

import { isMapping, type Role, sha256 } from "@quorate/sdk/internal";
import { extraSans } from "./addresses.ts";
import type { MachineFacts } from "./observation.ts";
import type { ClusterRecord } from "./record.ts";
import { isOn, verifiesKubelets } from "./security.ts";
import { ROLLOUT_PATHS, valueAt } from "./spec-keys.ts";

/** Sorts keys and drops empty lists and mappings, so that neither affects a digest. */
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
  const settings = [encryptionAlgorithm, certificateValidityPeriod];
  const keys = role === "server" && record.secretKeys ? [record.secretKeys.map(({ name }) => name)] : [];
  return digestOf(record.reissues, record.endpoint, settings, role === "server" && names, ...keys);
}

/** Those that neither digest names by itself. */
const OTHER_ROLLOUT_PATHS = ROLLOUT_PATHS.filter(
  (path) =>
    !/^(kubernetes\.version|api\.(sans|endpoint|vip)|kubeadm\.(cluster|kubelet)Configuration|security\..*)$/.test(path),
);

/** What is in force of `security`. The content of its files counts through `reloads`. */
function securityOn(record: ClusterRecord, role: Role): unknown {
  const { audit, oidc } = record.spec.security ?? {};
  const everywhere = { certified: isOn(record, "verifyKubelets"), hardened: isOn(record, "harden") };
  const onServers = {
    encrypts: isOn(record, "encryptSecrets"),
    verifies: verifiesKubelets(record),
    audit: isOn(record, "audit") && [typeof audit === "object" && audit.days],
    oidc: oidc && { ...oidc, caFile: !!oidc.caFile },
  };
  const parts = Object.entries({ ...everywhere, ...(role === "server" && onServers) });
  return canonicalForm(Object.fromEntries(parts.filter(([, value]) => value)));
}

export function configurationDigest(record: ClusterRecord, role: Role): string {
  const { spec, reloads, roll } = record;
  const { kubernetes, kubeadm } = spec;
  const settings = [
    kubernetes?.version,
    kubeadm?.kubeletConfiguration,
    role === "server" && kubeadm?.clusterConfiguration,
  ];
  // These count only when they are set, or a new key would make every existing node outdated.
  const others = canonicalForm(Object.fromEntries(OTHER_ROLLOUT_PATHS.map((path) => [path, valueAt(spec, path)])));
  const etcdStep = role === "server" && roll?.lastEtcd && "etcd's step";
  return digestOf(...settings, ...[reloads?.[role], others, etcdStep, securityOn(record, role)].filter(Boolean));
}

/** The marks of an up-to-date node. */
export const currentMarks = (record: ClusterRecord, role: Role): { certificates: string; prepared: string } => ({
  certificates: credentialsDigest(record, role),
  prepared: configurationDigest(record, role),
});

/** The value of a hand-built node's marks until its first rollout. */
export const BY_HAND = "by hand";

export const isByHand = ({ prepared = BY_HAND }: MachineFacts["marks"]): boolean => prepared === BY_HAND;

export function isOutdated(record: ClusterRecord, role: Role, marks: MachineFacts["marks"]): boolean {
  const { certificates, prepared } = currentMarks(record, role);
  return marks.rolling !== undefined || marks.certificates !== certificates || marks.prepared !== prepared;
}

/** A node's `network` mark: the digest of its routes, then `watched` if a service guards them and puts them back. */
export const networkMark = (routes: string): string => `${sha256(routes)} watched`;

/** Ignores `watched`: a node works without that service, and the next plan adds it. */
export const hasRoutes = (mark: string | undefined, routes: string): boolean => mark?.split(" ")[0] === sha256(routes);
