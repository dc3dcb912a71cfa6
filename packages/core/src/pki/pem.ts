// Parses certificates and keys that other tools made.
import { createPrivateKey, type KeyObject, X509Certificate } from "node:crypto";
import { refusal } from "@quorate/sdk/internal";
import type { KeyPair } from "../cluster/record.ts";
import { privatePem } from "./keys.ts";

export interface Text {
  readonly path: string;
  readonly text: string;
}

const LEAST_RSA_BITS = 2048;
const CURVES = ["prime256v1", "secp384r1", "secp521r1"];

/** Finds and normalises PEM blocks. Editors and web pages add indentation and line endings that OpenSSL rejects. */
const blocksIn = (text: string, kind: string): string[] =>
  [...text.matchAll(new RegExp(`-----BEGIN (${kind})-----([A-Za-z0-9+/=\\s]+)-----END \\1-----`, "g"))].map(
    ([, label, body = ""]) =>
      `-----BEGIN ${label}-----\n${body.replace(/\s/g, "").replace(/.{1,64}/g, "$&\n")}-----END ${label}-----\n`,
  );

/** DER begins with a SEQUENCE tag and a multi-byte length, which no text file does. */
export const isDer = ([tag, length = 0]: Uint8Array): boolean => tag === 0x30 && length > 0x80;

function readable<T>(read: () => T): T[] {
  try {
    return [read()];
  } catch {
    return [];
  }
}

export const certificatesIn = (text: string): X509Certificate[] =>
  blocksIn(text, "CERTIFICATE").flatMap((block) => readable(() => new X509Certificate(block)));

function keyIn({ path, text }: Text): KeyObject {
  if (text.includes("ENCRYPTED"))
    throw refusal(
      "bad-authority",
      `${path} has a passphrase`,
      "Make an unencrypted copy with `openssl pkey`, and use that.",
    );
  const [key] = blocksIn(text, "(?:RSA |EC )?PRIVATE KEY").flatMap((block) => readable(() => createPrivateKey(block)));
  if (!key)
    throw refusal("bad-authority", `${path} holds no private key in PEM`, "`openssl pkey -inform der` converts DER.");
  const { modulusLength = 0, namedCurve = "" } = key.asymmetricKeyDetails ?? {};
  if (key.asymmetricKeyType === "rsa" ? modulusLength >= LEAST_RSA_BITS : CURVES.includes(namedCurve)) return key;
  throw refusal(
    "bad-authority",
    `${path} holds a key that Kubernetes cannot use for a CA`,
    `Use RSA with ${LEAST_RSA_BITS} bits or more, or ECDSA on P-256, P-384 or P-521.`,
  );
}

/** Keeps only the key's own certificate from a chain. Trusting its issuer would admit all that the issuer signs. */
export function caIn(certificates: Text, keyFile: Text): KeyPair {
  const { path } = certificates;
  const [all, key] = [certificatesIn(certificates.text), keyIn(keyFile)];
  const [found] = all
    .filter((certificate) => certificate.checkPrivateKey(key))
    .sort((a, b) => Date.parse(b.validTo) - Date.parse(a.validTo));
  if (all.length === 0)
    throw refusal("bad-authority", `${path} holds no certificate in PEM`, "`openssl x509 -inform der` converts DER.");
  if (!found) throw refusal("bad-authority", `No certificate in ${path} is for the key in ${keyFile.path}`);
  if (!found.ca)
    throw refusal(
      "bad-authority",
      `${path} is not a CA's certificate`,
      "It needs the basic constraint CA:TRUE, and keyCertSign among any key usages.",
    );
  if (Date.parse(found.validFrom) > Date.now() || Date.parse(found.validTo) < Date.now())
    throw refusal("bad-authority", `${path} is valid only from ${found.validFrom} to ${found.validTo}`);
  return { cert: found.toString(), key: privatePem({ privateKey: key }) };
}
