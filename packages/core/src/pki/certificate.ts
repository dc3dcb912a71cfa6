// node-forge lays out the certificate. Keys and signatures come from node:crypto, which is faster and knows ECDSA.
import { createHash, createPrivateKey, type KeyObject, randomBytes, sign, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import forge from "node-forge";
import type { KeyPair } from "../cluster/record.ts";
import { type Algorithm, generateKeys, privatePem } from "./keys.ts";

const { asn1, pki } = forge;
type Asn1 = forge.asn1.Asn1;

/** So that a machine whose clock is a little behind accepts it. */
const BACKDATE_MS = 5 * 60_000;
/** Places in a TBSCertificate (RFC 5280, 4.1). */
const FIELD = { signature: 2, issuer: 3, subject: 5, publicKey: 6 } as const;
const SHA256_WITH = { rsa: "1.2.840.113549.1.1.11", ecdsa: "1.2.840.10045.4.3.2" } as const;

export interface Profile {
  readonly commonName: string;
  readonly organization?: string;
  readonly usages: readonly ("server" | "client" | "authority")[];
  readonly sans?: readonly string[];
}

export interface Terms {
  readonly algorithm: Algorithm;
  readonly validForMs: number;
}

const sequence = (values: Asn1[]): Asn1 => asn1.create(asn1.Class.UNIVERSAL, asn1.Type.SEQUENCE, true, values);
const primitive = (type: forge.asn1.Type, bytes: string): Asn1 => asn1.create(asn1.Class.UNIVERSAL, type, false, bytes);
const partsOf = (value: Asn1 | undefined): Asn1[] => value?.value as Asn1[];
const toDer = (value: Asn1): Buffer => Buffer.from(asn1.toDer(value).getBytes(), "binary");
const fromDer = (der: Buffer): Asn1 => asn1.fromDer(der.toString("binary"));
const spkiOf = (key: KeyObject): Buffer => key.export({ format: "der", type: "spki" });
const keyId = (key: KeyObject): string =>
  createHash("sha256").update(spkiOf(key)).digest().subarray(0, 20).toString("binary");

function signatureAlgorithm(key: KeyObject): Asn1 {
  const oid = (id: string): Asn1 => primitive(asn1.Type.OID, asn1.oidToDer(id).getBytes());
  return sequence(
    key.asymmetricKeyType === "rsa" ? [oid(SHA256_WITH.rsa), primitive(asn1.Type.NULL, "")] : [oid(SHA256_WITH.ecdsa)],
  );
}

function extensions({ usages, sans = [] }: Profile, subject: KeyObject, issuer: KeyObject): object[] {
  const authority = usages.includes("authority");
  const altNames = [...new Set(sans)].map((name) =>
    isIP(name)
      ? { type: 7, value: Buffer.from(ipaddr.parse(name).toByteArray()).toString("binary") }
      : { type: 2, value: name },
  );
  const issuerId = asn1.create(asn1.Class.CONTEXT_SPECIFIC, 0, false, keyId(issuer));
  return [
    { name: "basicConstraints", critical: true, cA: authority },
    {
      name: "keyUsage",
      critical: true,
      digitalSignature: true,
      keyEncipherment: subject.asymmetricKeyType === "rsa",
      keyCertSign: authority,
    },
    { name: "subjectKeyIdentifier", value: toDer(primitive(asn1.Type.OCTETSTRING, keyId(subject))).toString("binary") },
    { name: "authorityKeyIdentifier", value: toDer(sequence([issuerId])).toString("binary") },
    ...(authority
      ? []
      : [{ name: "extKeyUsage", serverAuth: usages.includes("server"), clientAuth: usages.includes("client") }]),
    ...(altNames.length > 0 ? [{ name: "subjectAltName", altNames }] : []),
  ];
}

/** Without an issuer, the certificate signs itself. A leaf never outlives its issuer. */
export async function issue(profile: Profile, { algorithm, validForMs }: Terms, issuer?: KeyPair): Promise<KeyPair> {
  const keys = await generateKeys(algorithm);
  const parent = issuer && new X509Certificate(issuer.cert);
  const signer = issuer ? createPrivateKey(issuer.key) : keys.privateKey;

  const draft = pki.createCertificate();
  // A first byte of 0x01 to 0x7f keeps the serial positive and its encoding minimal.
  draft.serialNumber = `4${randomBytes(16).toString("hex").slice(1)}`;
  draft.validity.notBefore = new Date(Date.now() - BACKDATE_MS);
  draft.validity.notAfter = new Date(
    Math.min(Date.now() + validForMs, parent ? Date.parse(parent.validTo) : Number.POSITIVE_INFINITY),
  );
  const name = [
    ...(profile.organization ? [{ shortName: "O", value: profile.organization }] : []),
    { shortName: "CN", value: profile.commonName },
  ];
  draft.setSubject(name);
  draft.setIssuer(name);
  draft.setExtensions(extensions(profile, keys.publicKey, parent?.publicKey ?? keys.publicKey));
  // forge insists on an RSA key and signature. The real ones replace these below.
  draft.publicKey = pki.setRsaPublicKey(forge.jsbn.BigInteger.ONE, forge.jsbn.BigInteger.ONE);
  draft.siginfo.algorithmOid = SHA256_WITH.rsa;

  const fields = partsOf(
    (pki as unknown as { getTBSCertificate(certificate: unknown): Asn1 }).getTBSCertificate(draft),
  );
  fields[FIELD.signature] = signatureAlgorithm(signer);
  fields[FIELD.publicKey] = fromDer(spkiOf(keys.publicKey));
  if (parent) fields[FIELD.issuer] = partsOf(partsOf(fromDer(parent.raw))[0])[FIELD.subject] as Asn1;

  const signature = sign("sha256", toDer(sequence(fields)), signer).toString("binary");
  const certificate = sequence([
    sequence(fields),
    signatureAlgorithm(signer),
    primitive(asn1.Type.BITSTRING, `\0${signature}`),
  ]);
  return { cert: new X509Certificate(toDer(certificate)).toString(), key: privatePem(keys) };
}
