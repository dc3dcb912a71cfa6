// Reads a cluster's certificates from its record and from its nodes.
import { X509Certificate } from "node:crypto";
import { type Call, type Certificate, describeCertificate, messageOf, type ReplyOf } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { CA_NAMES, type ClusterRecord } from "../cluster/record.ts";
import { nodesIn } from "../cluster/record-access.ts";
import { CA_INFO } from "../pki/authorities.ts";
import { certificatesIn } from "../pki/pem.ts";
import { MACHINES_AT_ONCE, type Session } from "../session/session.ts";
import { exec, script } from "../session/shell.ts";
import certificatesScript from "./certificates.sh";

export function recordCertificates({ authorities }: ClusterRecord): Certificate[] {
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

/** Works without the API. The session must have listed its machines. */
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
  const certificates = [...recordCertificates(session.record), ...found.flat()];
  return { certificates: certificates.sort((a, b) => a.expiresAt.localeCompare(b.expiresAt)), unread };
}
