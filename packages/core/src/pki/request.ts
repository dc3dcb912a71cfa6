// Reads a certificate request (RFC 2986). node-forge's own reader takes only RSA keys.
import forge from "node-forge";
import { partsOf } from "./certificate.ts";

const { asn1, pem } = forge;

const SUBJECT_ALT_NAME = asn1.oidToDer("2.5.29.17").getBytes();
const [DNS_NAME, IP_ADDRESS] = [2, 7];

function nameOf({ type, value }: forge.asn1.Asn1): string | undefined {
  if (typeof value !== "string") return undefined;
  if (type === IP_ADDRESS && value.length === 4) return Buffer.from(value, "binary").join(".");
  return type === DNS_NAME && /[a-z]/.test(value) ? value : undefined;
}

/** The DNS names and IPv4 addresses that it asks for, and `undefined` for each name of another kind. */
export function requestedNames(request: string): (string | undefined)[] {
  const [content] = partsOf(asn1.fromDer(pem.decode(request)[0]?.body ?? ""));
  const attributes = partsOf(partsOf(content)[3]);
  const extensions = attributes.flatMap((attribute) => partsOf(partsOf(attribute)[1])).flatMap(partsOf);
  return extensions
    .map(partsOf)
    .filter(([id]) => id?.value === SUBJECT_ALT_NAME)
    .flatMap((extension) => partsOf(asn1.fromDer(extension.at(-1)?.value as string)))
    .map(nameOf);
}
