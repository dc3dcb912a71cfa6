import { X509Certificate } from "node:crypto";
import { DEFAULT_VALIDITY, type FullSpec, refusal } from "@quorate/sdk/internal";
import parseDuration from "parse-duration";
import { AUTHORITIES, type Authorities, type Authority, type KeyPair, type Signers } from "../cluster/record.ts";
import { expiryOf, issue, type Profile, prolong, type Terms } from "./certificate.ts";
import { generateKeys, privatePem } from "./keys.ts";

export const ADMIN: Profile = {
  commonName: "kubernetes-admin",
  groups: ["kubeadm:cluster-admins"],
  usages: ["client"],
};

/** What each is called: to the user, in its certificate, in the cluster file, and below kubeadm's `pki` folder. */
export const NAMES = {
  cluster: { title: "the cluster CA", commonName: "kubernetes", key: "ca", file: "ca" },
  etcd: { title: "the etcd CA", commonName: "etcd-ca", key: "etcdCa", file: "etcd/ca" },
  frontProxy: {
    title: "the front-proxy CA",
    commonName: "front-proxy-ca",
    key: "frontProxyCa",
    file: "front-proxy-ca",
  },
} as const satisfies Record<Authority, object>;

/** Leaves are ECDSA: a server has eleven, and an RSA key takes a hundred times as long to make. */
export function leafTerms({ kubeadm }: FullSpec): Terms {
  const { encryptionAlgorithm = "ECDSA-P256", certificateValidityPeriod = DEFAULT_VALIDITY.leaf } =
    kubeadm?.clusterConfiguration ?? {};
  return { algorithm: encryptionAlgorithm, validForMs: parseDuration(certificateValidityPeriod) ?? 0 };
}

/** What outside tools verify against is RSA, as kubeadm makes it. */
function authorityTerms({ kubeadm }: FullSpec): Terms {
  const { encryptionAlgorithm = "RSA-2048", caCertificateValidityPeriod = DEFAULT_VALIDITY.authority } =
    kubeadm?.clusterConfiguration ?? {};
  return { algorithm: encryptionAlgorithm, validForMs: parseDuration(caCertificateValidityPeriod) ?? 0 };
}

async function eachAuthority(make: (name: Authority) => KeyPair | Promise<KeyPair>): Promise<Signers> {
  return Object.fromEntries(await Promise.all(AUTHORITIES.map(async (name) => [name, await make(name)])));
}

export const createSigners = (spec: FullSpec, own: Partial<Signers>): Promise<Signers> =>
  eachAuthority((name) => {
    const { commonName } = NAMES[name];
    const terms = { ...authorityTerms(spec), ...(name !== "cluster" && { algorithm: leafTerms(spec).algorithm }) };
    return own[name] ?? issue({ commonName, usages: ["authority"], sans: [commonName] }, terms);
  });

export const adminFrom = (spec: FullSpec, { cluster }: Signers): Promise<KeyPair> =>
  issue(ADMIN, leafTerms(spec), cluster);

/** `own` are those that the user has brought. */
export async function createAuthorities(spec: FullSpec, own: Partial<Signers> = {}): Promise<Authorities> {
  const [signers, signing] = await Promise.all([
    createSigners(spec, own),
    generateKeys(authorityTerms(spec).algorithm),
  ]);
  const serviceAccount = {
    key: privatePem(signing),
    pub: String(signing.publicKey.export({ format: "pem", type: "spki" })),
  };
  return { ...signers, serviceAccount, admin: await adminFrom(spec, signers) };
}

/** The certificates to trust, the one that signs first. */
export const trustIn = (authorities: Authorities, name: Authority): string =>
  [...new Set([authorities[name].cert, authorities.rotation?.others?.[name].cert])].join("");

export const haveOneKey = (a: KeyPair, b: KeyPair): boolean =>
  new X509Certificate(a.cert).publicKey.equals(new X509Certificate(b.cert).publicKey);

function isSelfSigned({ cert }: KeyPair): boolean {
  const certificate = new X509Certificate(cert);
  return certificate.verify(certificate.publicKey);
}

/** A CA that would cut the new leaves short gets new dates: from the user's file, or else by signing itself again. */
function renewed(spec: FullSpec, name: Authority, present: KeyPair, own: KeyPair | undefined): KeyPair {
  if (own && haveOneKey(own, present)) return own;
  const { validForMs } = authorityTerms(spec);
  const left = expiryOf(present.cert) - Date.now();
  if (left < Math.min(leafTerms(spec).validForMs, validForMs) && isSelfSigned(present))
    return prolong(present, validForMs);
  if (left > 0) return present;
  throw refusal(
    "authority-expired",
    `Nothing can be issued, since ${NAMES[name].title} is an intermediate, and has expired`,
    `Have its key certified again, and put that certificate where \`certificates.${NAMES[name].key}.certFile\` points.`,
  );
}

export async function renewAuthorities(
  spec: FullSpec,
  authorities: Authorities,
  own: Partial<Signers>,
): Promise<Authorities> {
  const signers = await eachAuthority((name) => renewed(spec, name, authorities[name], own[name]));
  return { ...authorities, ...signers, admin: await adminFrom(spec, signers) };
}

/** The daemon's own credential, which exists only in memory. It works before any RBAC rule does. */
export const daemonCredential = (authority: KeyPair): Promise<KeyPair> =>
  issue(
    { commonName: "quorate-daemon", groups: ["system:masters"], usages: ["client"] },
    { algorithm: "ECDSA-P256", validForMs: parseDuration(DEFAULT_VALIDITY.leaf) ?? 0 },
    authority,
  );
