// X.509 certificates. node-forge encodes names and extensions. It has no ECDSA, so node:crypto makes keys and signs.
import { createHash, createPrivateKey, type KeyObject, randomBytes, sign, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import forge from "node-forge";
import type { KeyPair } from "../cluster/record.ts";
import { type Algorithm, generateKeys, privatePem } from "./keys.ts";

const { asn1, pki } = forge;
type Asn1 = forge.asn1.Asn1;

/** So that a machine whose clock is slightly slow accepts a new certificate. */
const BACKDATE_MS = 5 * 60_000;
const OID = { commonName: "2.5.4.3", organization: "2.5.4.10", subjectKeyId: "2.5.29.14" } as const;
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

/** The fields of a TBSCertificate (RFC 5280, 4.1) that a renewal keeps. */
interface Fields {
  readonly issuer: Asn1;
  readonly subject: Asn1;
  readonly publicKey: Asn1;
  /** The extensions come last. Another tool's certificate may have unique ids before them. */
  readonly optional: readonly Asn1[];
}

const sequence = (values: Asn1[]): Asn1 => asn1.create(asn1.Class.UNIVERSAL, asn1.Type.SEQUENCE, true, values);
const primitive = (type: forge.asn1.Type, bytes: string): Asn1 => asn1.create(asn1.Class.UNIVERSAL, type, false, bytes);
export const partsOf = (value: Asn1 | undefined): Asn1[] => (Array.isArray(value?.value) ? value.value : []);
const toDer = (value: Asn1): Buffer => Buffer.from(asn1.toDer(value).getBytes(), "binary");
const fromDer = (der: Buffer): Asn1 => asn1.fromDer(der.toString("binary"));
const spkiOf = (key: KeyObject): Buffer => key.export({ format: "der", type: "spki" });
const keyId = (key: KeyObject): string =>
  createHash("sha256").update(spkiOf(key)).digest().subarray(0, 20).toString("binary");

function fieldsOf(pem: string): Fields {
  const [content] = partsOf(fromDer(new X509Certificate(pem).raw));
  const [_version, _serial, _algorithm, issuer, _validity, subject, publicKey, ...optional] = partsOf(content);
  return { issuer, subject, publicKey, optional } as Fields;
}

/** Tools derive a CA's key id in different ways, and OpenSSL rejects a leaf that names another, so it is copied. */
function keyIdIn({ optional }: Fields): string | undefined {
  const [extensions] = partsOf(optional.at(-1));
  const found = partsOf(extensions)
    .map(partsOf)
    .find(([id]) => id?.value === asn1.oidToDer(OID.subjectKeyId).getBytes());
  return found && (asn1.fromDer(found.at(-1)?.value as string).value as string);
}

function signatureAlgorithm(key: KeyObject): Asn1 {
  const oid = (id: string): Asn1 => primitive(asn1.Type.OID, asn1.oidToDer(id).getBytes());
  return sequence(
    key.asymmetricKeyType === "rsa" ? [oid(SHA256_WITH.rsa), primitive(asn1.Type.NULL, "")] : [oid(SHA256_WITH.ecdsa)],
  );
}

function nameOf({ commonName, groups = [] }: Profile): Asn1 {
  // forge's default, a PrintableString, cannot hold the "@" of a user's name.
  const text = (type: string, value: string) => ({ type, value, valueTagClass: asn1.Type.UTF8 as number });
  const attributes = [...groups.map((group) => text(OID.organization, group)), text(OID.commonName, commonName)];
  return pki.distinguishedNameToAsn1({ attributes });
}

function extensionsOf({ usages, sans = [] }: Profile, key: KeyObject, issuerId: string | undefined): Asn1 {
  const [isCA, isRsa] = [usages.includes("authority"), key.asymmetricKeyType === "rsa"];
  const altNames = [...new Set(sans)].map((name) =>
    isIP(name)
      ? { type: 7, value: Buffer.from(ipaddr.parse(name).toByteArray()).toString("binary") }
      : { type: 2, value: name },
  );
  const extensions = [
    { name: "basicConstraints", critical: true, cA: isCA },
    { name: "keyUsage", critical: true, digitalSignature: true, keyEncipherment: isRsa, keyCertSign: isCA },
    { name: "subjectKeyIdentifier", value: primitive(asn1.Type.OCTETSTRING, keyId(key)) },
    issuerId && { name: "authorityKeyIdentifier", keyIdentifier: issuerId },
    !isCA && { name: "extKeyUsage", serverAuth: usages.includes("server"), clientAuth: usages.includes("client") },
    altNames.length > 0 && { name: "subjectAltName", altNames },
  ];
  // Only `setExtensions` turns these options into ids and encoded values. forge's types lack the function below.
  const holder = pki.createCertificate();
  holder.setExtensions(extensions.filter(Boolean));
  const untyped = pki as unknown as { certificateExtensionsToAsn1(extensions: object[]): Asn1 };
  return untyped.certificateExtensionsToAsn1(holder.extensions);
}

/** UTCTime has a two-digit year, which RFC 5280 allows only until the end of 2049. */
const timeOf = (date: Date): Asn1 =>
  date.getUTCFullYear() < 2050
    ? primitive(asn1.Type.UTCTIME, asn1.dateToUtcTime(date))
    : primitive(asn1.Type.GENERALIZEDTIME, asn1.dateToGeneralizedTime(date));

/** Returns a version 3 certificate in PEM, with a new serial number. */
function signCertificate({ issuer, subject, publicKey, optional }: Fields, notAfter: number, key: KeyObject): string {
  const version = asn1.create(asn1.Class.CONTEXT_SPECIFIC, 0, true, [primitive(asn1.Type.INTEGER, "\x02")]);
  // A first byte of 0x01 to 0x7f keeps the serial positive and its encoding minimal.
  const serial = primitive(asn1.Type.INTEGER, forge.util.hexToBytes(`4${randomBytes(16).toString("hex").slice(1)}`));
  const algorithm = signatureAlgorithm(key);
  const validity = sequence([timeOf(new Date(Date.now() - BACKDATE_MS)), timeOf(new Date(notAfter))]);
  const content = sequence([version, serial, algorithm, issuer, validity, subject, publicKey, ...optional]);
  const signature = primitive(asn1.Type.BITSTRING, `\0${sign("sha256", toDer(content), key).toString("binary")}`);
  return new X509Certificate(toDer(sequence([content, algorithm, signature]))).toString();
}

export const expiryOf = (pem: string): number => Date.parse(new X509Certificate(pem).validTo);

/** Without an issuer, the certificate signs itself. A leaf never outlives its issuer. */
export async function issue(
  profile: Profile,
  { algorithm, validForMs }: CertificateOptions,
  issuer?: KeyPair,
): Promise<KeyPair> {
  const keys = await generateKeys(algorithm);
  const ca = issuer && fieldsOf(issuer.cert);
  const subject = nameOf(profile);
  const fields = {
    issuer: ca?.subject ?? subject,
    subject,
    publicKey: fromDer(spkiOf(keys.publicKey)),
    optional: [extensionsOf(profile, keys.publicKey, ca ? keyIdIn(ca) : keyId(keys.publicKey))],
  };
  const notAfter = Math.min(Date.now() + validForMs, issuer ? expiryOf(issuer.cert) : Number.POSITIVE_INFINITY);
  const signer = issuer ? createPrivateKey(issuer.key) : keys.privateKey;
  return { cert: signCertificate(fields, notAfter, signer), key: privatePem(keys) };
}

/** The same self-signed certificate with new dates. Its name and key stay, so all that it has signed still verifies. */
export function renewSelfSigned({ cert, key }: KeyPair, validForMs: number): KeyPair {
  return { cert: signCertificate(fieldsOf(cert), Date.now() + validForMs, createPrivateKey(key)), key };
}
