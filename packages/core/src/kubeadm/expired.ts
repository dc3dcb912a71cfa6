import type { Call, Certificate } from "@quorate/sdk/internal";
import { findCertificates } from "../observe/certificates.ts";
import { CA_INFO } from "../pki/authorities.ts";
import type { Session } from "../session/session.ts";
import { KUBELET_CERTIFICATE, KUBERNETES, PKI } from "./paths.ts";

/** A node needs these files. Nothing may read the others, so their expiry does not count. */
const REQUIRED = [
  ...Object.values(CA_INFO).map(({ file }) => `${PKI}/${file}.crt`),
  ...["apiserver", "apiserver-kubelet-client", "front-proxy-client"].map((name) => `${PKI}/${name}.crt`),
  ...["apiserver-etcd-client", "etcd/server", "etcd/peer"].map((name) => `${PKI}/${name}.crt`),
  ...["controller-manager", "scheduler", "kubelet"].map((name) => `${KUBERNETES}/${name}.conf`),
  KUBELET_CERTIFICATE.current,
];

/** The expired certificates that break something. A CA bundle counts as valid while any CA in it is. */
export async function findExpired(session: Session, call: Call): Promise<Certificate[]> {
  const { certificates } = await findCertificates(session, call);
  const now = new Date().toISOString();
  const valid = new Set(
    certificates.flatMap(({ node, name, expiresAt }) => (expiresAt > now ? `${node} ${name}` : [])),
  );
  return certificates.filter(
    ({ node, name }) => !valid.has(`${node} ${name}`) && (node === null || REQUIRED.includes(name)),
  );
}
