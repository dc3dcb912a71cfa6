import { X509Certificate } from "node:crypto";
import { DEFAULT_VALIDITY, type FullSpec, millisecondsIn, refusal } from "@quorate/sdk/internal";
import { CA_NAMES, type CAs, type CaName, type ClusterPki, type KeyPair } from "../cluster/record.ts";
import { type CertificateOptions, expiryOf, issue, type Profile, renewSelfSigned } from "./certificate.ts";
import { generateKeys, privatePem } from "./keys.ts";

export const ADMIN: Profile = {
  commonName: "kubernetes-admin",
  groups: ["kubeadm:cluster-admins"],
  usages: ["client"],
};

/** Each CA's name: in messages, in its certificate, in the cluster file, and below kubeadm's `pki` folder. */
export const CA_INFO = {
  cluster: { title: "the cluster CA", commonName: "kubernetes", key: "ca", file: "ca" },
  etcd: { title: "the etcd CA", commonName: "etcd-ca", key: "etcdCa", file: "etcd/ca" },
  frontProxy: {
    title: "the front-proxy CA",
    commonName: "front-proxy-ca",
    key: "frontProxyCa",
    file: "front-proxy-ca",
  },
} as const satisfies Record<CaName, object>;

/** Leaves default to ECDSA: a server has eleven, and an RSA key takes a hundred times as long to generate. */
export function leafOptions({ kubeadm }: FullSpec): CertificateOptions {
  const { encryptionAlgorithm = "ECDSA-P256", certificateValidityPeriod = DEFAULT_VALIDITY.leaf } =
    kubeadm?.clusterConfiguration ?? {};
  return { algorithm: encryptionAlgorithm, validForMs: millisecondsIn(certificateValidityPeriod) };
}

/** The cluster CA and the service account key default to RSA, as with kubeadm, since outside tools verify with them. */
function caOptions({ kubeadm }: FullSpec): CertificateOptions {
  const { encryptionAlgorithm = "RSA-2048", caCertificateValidityPeriod = DEFAULT_VALIDITY.authority } =
    kubeadm?.clusterConfiguration ?? {};
  return { algorithm: encryptionAlgorithm, validForMs: millisecondsIn(caCertificateValidityPeriod) };
}

async function eachCA(make: (name: CaName) => KeyPair | Promise<KeyPair>): Promise<CAs> {
  return Object.fromEntries(await Promise.all(CA_NAMES.map(async (name) => [name, await make(name)])));
}

export const createCAs = (spec: FullSpec, own: Partial<CAs>): Promise<CAs> =>
  eachCA((name) => {
    const { commonName } = CA_INFO[name];
    const options = { ...caOptions(spec), ...(name !== "cluster" && { algorithm: leafOptions(spec).algorithm }) };
    return own[name] ?? issue({ commonName, usages: ["authority"], sans: [commonName] }, options);
  });

export const adminFrom = (spec: FullSpec, { cluster }: CAs): Promise<KeyPair> =>
  issue(ADMIN, leafOptions(spec), cluster);

export async function createServiceAccountKey(spec: FullSpec): Promise<ClusterPki["serviceAccount"]> {
  const keys = await generateKeys(caOptions(spec).algorithm);
  return { key: privatePem(keys), pub: String(keys.publicKey.export({ format: "pem", type: "spki" })) };
}

/** `own` holds the CAs that the user supplied in `certificates`. */
export async function createPki(spec: FullSpec, own: Partial<CAs> = {}): Promise<ClusterPki> {
  const [signers, serviceAccount] = await Promise.all([createCAs(spec, own), createServiceAccountKey(spec)]);
  return { ...signers, serviceAccount, admin: await adminFrom(spec, signers) };
}

/** The CA bundle to trust: the signing CA, followed during a rotation by the other one. */
export const trustIn = (authorities: ClusterPki, name: CaName): string =>
  [...new Set([authorities[name].cert, authorities.rotation?.others?.[name].cert])].join("");

export const haveOneKey = (a: KeyPair, b: KeyPair): boolean =>
  new X509Certificate(a.cert).publicKey.equals(new X509Certificate(b.cert).publicKey);

function isSelfSigned({ cert }: KeyPair): boolean {
  const certificate = new X509Certificate(cert);
  return certificate.verify(certificate.publicKey);
}

/** Renews a CA that would expire before its new leaves: from the user's file, or else by self-signing it again. */
function renewed(spec: FullSpec, name: CaName, present: KeyPair, own: KeyPair | undefined): KeyPair {
  if (own && haveOneKey(own, present)) return own;
  const { validForMs } = caOptions(spec);
  const left = expiryOf(present.cert) - Date.now();
  if (left < Math.min(leafOptions(spec).validForMs, validForMs) && isSelfSigned(present))
    return renewSelfSigned(present, validForMs);
  if (left > 0) return present;
  throw refusal(
    "authority-expired",
    `No certificate can be issued: ${CA_INFO[name].title} has expired, and Quorate cannot renew an intermediate CA`,
    `Get a new certificate for its key from its issuer, and put it where \`certificates.${CA_INFO[name].key}.certFile\` points.`,
  );
}

export async function renewCAs(spec: FullSpec, authorities: ClusterPki, own: Partial<CAs>): Promise<ClusterPki> {
  const signers = await eachCA((name) => renewed(spec, name, authorities[name], own[name]));
  return { ...authorities, ...signers, admin: await adminFrom(spec, signers) };
}

/** The daemon's own credential, which exists only in memory. It works before any RBAC rule does. */
export const daemonCredential = (ca: KeyPair): Promise<KeyPair> =>
  issue(
    { commonName: "quorate-daemon", groups: ["system:masters"], usages: ["client"] },
    { algorithm: "ECDSA-P256", validForMs: millisecondsIn(DEFAULT_VALIDITY.leaf) },
    ca,
  );
