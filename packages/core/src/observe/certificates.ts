// The certificates that a cluster has, as they are found.
import { X509Certificate } from "node:crypto";
import { type Call, type Certificate, describeCertificate, messageOf, type ReplyOf } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { CA_NAMES, type ClusterRecord, nodesIn } from "../cluster/record.ts";
import { KUBELET_CERTIFICATE, KUBERNETES, PKI } from "../kubeadm/paths.ts";
import { CA_INFO } from "../pki/authorities.ts";
import { certificatesIn } from "../pki/pem.ts";
import { MACHINES_AT_ONCE, type Session } from "../session/session.ts";
import { exec, script } from "../session/shell.ts";
import certificatesScript from "./certificates.sh";

/** A node cannot do without these. Any other file may well be one that nothing reads. */
const VITAL = [
  ...Object.values(CA_INFO).map(({ file }) => `${PKI}/${file}.crt`),
  ...["apiserver", "apiserver-kubelet-client", "front-proxy-client"].map((name) => `${PKI}/${name}.crt`),
  ...["apiserver-etcd-client", "etcd/server", "etcd/peer"].map((name) => `${PKI}/${name}.crt`),
  ...["controller-manager", "scheduler", "kubelet"].map((name) => `${KUBERNETES}/${name}.conf`),
  KUBELET_CERTIFICATE.current,
];

export function heldCertificates({ authorities }: ClusterRecord): Certificate[] {
  if (!authorities) return [];
  const held = CA_NAMES.map((name) => [CA_INFO[name].title, authorities[name]] as const);
  return [["the admin credential", authorities.admin] as const, ...held].map(([name, { cert }]) => ({
    node: null,
    name,
    ...describeCertificate(new X509Certificate(cert)),
  }));
}

export async function certificatesOn(session: Session, node: string, call: Call): Promise<Certificate[]> {
  const output = await exec(session, node, script("Reading certificates", certificatesScript), call);
  return output.split(/^file /m).flatMap((part) => {
    const name = part.slice(0, part.indexOf("\n"));
    return certificatesIn(part).map((certificate) => ({ node, name, ...describeCertificate(certificate) }));
  });
}

/** It needs no API. The session has listed its machines. */
export async function findCertificates(session: Session, call: Call): Promise<ReplyOf<"certs.check">> {
  const unread: { node: string; why: string }[] = [];
  const read = async (node: string): Promise<Certificate[]> => {
    const { state = "absent", why } = session.machines.get(node) ?? {};
    if (state !== "running") throw new Error(`its machine is ${state}${why ? `: ${why}` : ""}`);
    return certificatesOn(session, node, call);
  };
  const found = await pLimit(MACHINES_AT_ONCE).map(nodesIn(session.record), ({ name }) =>
    read(name).catch((error: unknown) => {
      call.signal.throwIfAborted();
      unread.push({ node: name, why: messageOf(error) });
      return [];
    }),
  );
  const certificates = [...heldCertificates(session.record), ...found.flat()];
  return { certificates: certificates.sort((a, b) => a.expiresAt.localeCompare(b.expiresAt)), unread };
}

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
