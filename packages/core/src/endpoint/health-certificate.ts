import { refusesAnonymous } from "../cluster/anonymous.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { required } from "../cluster/record-access.ts";
import { leafOptions } from "../pki/authorities.ts";
import { issue } from "../pki/certificate.ts";

/** A certificate and key for a balancer's health checks, if they need one. It is in no group, and has no role. */
export async function healthCertificateOf(record: ClusterRecord): Promise<string | undefined> {
  if (!refusesAnonymous(record.spec)) return undefined;
  const profile = { commonName: "quorate:health-check", usages: ["client"] } as const;
  const { cert, key } = await issue(profile, leafOptions(record.spec), required(record, "authorities").cluster);
  return cert + key;
}
