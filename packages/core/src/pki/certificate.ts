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
const FIELD = { serial: 1, signature: 2, issuer: 3, validity: 4, subject: 5, publicKey: 6 } as const;
const [EXTENSIONS_TAG, SUBJECT_KEY_ID] = [3, "2.5.29.14"];
const SHA256_WITH = { rsa: "1.2.840.113549.1.1.11", ecdsa: "1.2.840.10045.4.3.2" } as const;

export interface Profile {
  readonly commonName: string;
  readonly groups?: readonly string[];
  readonly usages: readonly ("server" | "client" | "authority")[];
  readonly sans?: readonly string[];
}

export interface CertificateOptions {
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

const fieldsOf = ({ raw }: X509Certificate): Asn1[] => partsOf(partsOf(fromDer(raw))[0]);

/** Tools make this in different ways, and OpenSSL takes a leaf that names another for one of another CA. */
function keyIdIn(certificate: X509Certificate): string | undefined {
  const all = fieldsOf(certificate).find(
    ({ tagClass, type }) => tagClass === asn1.Class.CONTEXT_SPECIFIC && type === (EXTENSIONS_TAG as forge.asn1.Type),
  );
  const found = (all ? partsOf(partsOf(all)[0]) : [])
    .map(partsOf)
    .find(([id]) => id?.value === asn1.oidToDer(SUBJECT_KEY_ID).getBytes());
  return found && (asn1.fromDer(found.at(-1)?.value as string).value as string);
}

function signatureAlgorithm(key: KeyObject): Asn1 {
  const oid = (id: string): Asn1 => primitive(asn1.Type.OID, asn1.oidToDer(id).getBytes());
  return sequence(
    key.asymmetricKeyType === "rsa" ? [oid(SHA256_WITH.rsa), primitive(asn1.Type.NULL, "")] : [oid(SHA256_WITH.ecdsa)],
  );
}

function extensions({ usages, sans = [] }: Profile, subject: KeyObject, issuerId: string | undefined): object[] {
  const authority = usages.includes("authority");
  const altNames = [...new Set(sans)].map((name) =>
    isIP(name)
      ? { type: 7, value: Buffer.from(ipaddr.parse(name).toByteArray()).toString("binary") }
      : { type: 2, value: name },
  );
  const namesIssuer = issuerId && sequence([asn1.create(asn1.Class.CONTEXT_SPECIFIC, 0, false, issuerId)]);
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
    ...(namesIssuer ? [{ name: "authorityKeyIdentifier", value: toDer(namesIssuer).toString("binary") }] : []),
    ...(authority
      ? []
      : [{ name: "extKeyUsage", serverAuth: usages.includes("server"), clientAuth: usages.includes("client") }]),
    ...(altNames.length > 0 ? [{ name: "subjectAltName", altNames }] : []),
  ];
}

/** The fields of a certificate that names itself as its issuer. */
function draft({ commonName, groups = [] }: Profile, notAfter: number, added: object[]): Asn1[] {
  const certificate = pki.createCertificate();
  // A first byte of 0x01 to 0x7f keeps the serial positive and its encoding minimal.
  certificate.serialNumber = `4${randomBytes(16).toString("hex").slice(1)}`;
  certificate.validity.notBefore = new Date(Date.now() - BACKDATE_MS);
  certificate.validity.notAfter = new Date(notAfter);
  // forge's default, a PrintableString, cannot hold the "@" of a user's name.
  const text = (shortName: string, value: string) => ({ shortName, value, valueTagClass: asn1.Type.UTF8 as number });
  const name = [...groups.map((group) => text("O", group)), text("CN", commonName)];
  certificate.setSubject(name);
  certificate.setIssuer(name);
  certificate.setExtensions(added);
  // forge insists on an RSA key and signature. The real ones replace these.
  certificate.publicKey = pki.setRsaPublicKey(forge.jsbn.BigInteger.ONE, forge.jsbn.BigInteger.ONE);
  certificate.siginfo.algorithmOid = SHA256_WITH.rsa;
  return partsOf((pki as unknown as { getTBSCertificate(certificate: unknown): Asn1 }).getTBSCertificate(certificate));
}

function signed(fields: Asn1[], signer: KeyObject): string {
  const content = sequence(fields.with(FIELD.signature, signatureAlgorithm(signer)));
  const signature = primitive(asn1.Type.BITSTRING, `\0${sign("sha256", toDer(content), signer).toString("binary")}`);
  return new X509Certificate(toDer(sequence([content, signatureAlgorithm(signer), signature]))).toString();
}

export const expiryOf = (pem: string): number => Date.parse(new X509Certificate(pem).validTo);

/** Without an issuer, the certificate signs itself. A leaf never outlives its issuer. */
export async function issue(
  profile: Profile,
  { algorithm, validForMs }: CertificateOptions,
  issuer?: KeyPair,
): Promise<KeyPair> {
  const keys = await generateKeys(algorithm);
  const parent = issuer && new X509Certificate(issuer.cert);
  const notAfter = Math.min(Date.now() + validForMs, parent ? Date.parse(parent.validTo) : Number.POSITIVE_INFINITY);
  const issuerId = parent ? keyIdIn(parent) : keyId(keys.publicKey);
  const fields = draft(profile, notAfter, extensions(profile, keys.publicKey, issuerId));
  fields[FIELD.publicKey] = fromDer(spkiOf(keys.publicKey));
  if (parent) fields[FIELD.issuer] = fieldsOf(parent)[FIELD.subject] as Asn1;
  return { cert: signed(fields, issuer ? createPrivateKey(issuer.key) : keys.privateKey), key: privatePem(keys) };
}

/** A self-signed certificate with new dates. Its name and key stay, so all that it has signed still verifies. */
export function renewSelfSigned({ cert, key }: KeyPair, validForMs: number): KeyPair {
  const fresh = draft({ commonName: "unused", usages: [] }, Date.now() + validForMs, []);
  const fields = fieldsOf(new X509Certificate(cert));
  for (const field of [FIELD.serial, FIELD.validity]) fields[field] = fresh[field] as Asn1;
  return { cert: signed(fields, createPrivateKey(key)), key };
}
