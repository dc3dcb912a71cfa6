import type { Call, Certificate } from "@quorate/sdk/internal";
import { findCertificates } from "../observe/certificates.ts";
import { CA_INFO } from "../pki/authorities.ts";
import type { Session } from "../session/session.ts";
import { KUBELET_CERTIFICATE, KUBERNETES, PKI } from "./paths.ts";

/** A node cannot do without these. Any other file may well be one that nothing reads. */
const VITAL = [
  ...Object.values(CA_INFO).map(({ file }) => `${PKI}/${file}.crt`),
  ...["apiserver", "apiserver-kubelet-client", "front-proxy-client"].map((name) => `${PKI}/${name}.crt`),
  ...["apiserver-etcd-client", "etcd/server", "etcd/peer"].map((name) => `${PKI}/${name}.crt`),
  ...["controller-manager", "scheduler", "kubelet"].map((name) => `${KUBERNETES}/${name}.conf`),
  KUBELET_CERTIFICATE.current,
];

/** The expired certificates that keep something from working. A file of CAs will do for as long as one of them does. */
export async function findExpired(session: Session, call: Call): Promise<Certificate[]> {
  const { certificates } = await findCertificates(session, call);
  const now = new Date().toISOString();
  const valid = new Set(
    certificates.flatMap(({ node, name, expiresAt }) => (expiresAt > now ? `${node} ${name}` : [])),
  );
  return certificates.filter(
    ({ node, name }) => !valid.has(`${node} ${name}`) && (node === null || VITAL.includes(name)),
  );
}
