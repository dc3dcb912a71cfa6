import type { X509Certificate } from "node:crypto";
import type { Certificate } from "../bus/certificates.ts";

const commonName = (name = ""): string => name.match(/^CN=(.*)$/m)?.[1] ?? name.replaceAll("\n", ", ");

export const describeCertificate = (certificate: X509Certificate): Omit<Certificate, "node" | "name"> => ({
  subject: commonName(certificate.subject),
  issuer: commonName(certificate.issuer),
  authority: certificate.ca,
  expiresAt: new Date(certificate.validTo).toISOString(),
});
