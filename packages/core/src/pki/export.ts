import { contextName, formatDuration, type ReplyOf, type RequestOf, refusal } from "@quorate/sdk/internal";
import { API_NAME, localEndpoint, urlOf } from "../cluster/addresses.ts";
import type { ClusterRecord, KeyPair } from "../cluster/record.ts";
import { required } from "../cluster/record-access.ts";
import { leafOptions, trustIn } from "./authorities.ts";
import { expiryOf, issue } from "./certificate.ts";
import { kubeconfig } from "./kubeconfig.ts";

type Credential = NonNullable<RequestOf<"cluster.kubeconfig">["credential"]>;

async function issueFor(record: ClusterRecord, { user, groups, ttlMs }: Credential): Promise<KeyPair> {
  const { cluster, rotation } = required(record, "authorities");
  const { algorithm, validForMs } = leafOptions(record.spec);
  if (ttlMs > validForMs)
    throw refusal(
      "usage",
      `A credential of ${record.name} lasts for at most ${formatDuration(validForMs)}`,
      "Use a shorter `--ttl`. Kubernetes cannot revoke a client certificate.",
    );
  if (expiryOf(cluster.cert) < Date.now())
    throw refusal("authority-expired", "The cluster CA has expired", `Run \`quorate certs renew ${record.name}\`.`);
  // Once every node trusts the new CA, it signs, so that the credential still works after the rotation.
  const issuer = (rotation?.stage === "trust" && !record.roll && rotation.others?.cluster) || cluster;
  return issue({ commonName: user, groups, usages: ["client"] }, { algorithm, validForMs: ttlMs }, issuer);
}

/** The admin kubeconfig, or one with a newly issued credential, which the daemon does not store. */
export async function exportKubeconfig(
  record: ClusterRecord,
  asked: Credential | undefined,
): Promise<ReplyOf<"cluster.kubeconfig">> {
  const { name, id, authorities } = record;
  const endpoint = localEndpoint(record);
  if (!endpoint || !authorities)
    throw refusal("not-ready", `${name} has no API yet`, `See \`quorate status ${name}\`.`);
  const cluster = contextName(name);
  const context = asked ? `${asked.user}@${cluster}` : cluster;
  const credential = asked ? await issueFor(record, asked) : authorities.admin;
  const authority = trustIn(authorities, "cluster");
  return {
    context,
    kubeconfig: kubeconfig({
      cluster,
      clusterId: id,
      user: context,
      context,
      server: urlOf(endpoint),
      serverName: record.roll?.takesOver ? API_NAME : undefined,
      authority,
      credential,
    }),
    expiresAt: new Date(expiryOf(credential.cert)).toISOString(),
  };
}
