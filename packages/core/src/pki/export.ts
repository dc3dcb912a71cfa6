import { contextName, formatDuration, type ReplyOf, type RequestOf, refusal } from "@quorate/sdk/internal";
import { API_NAME, localEndpoint, urlOf } from "../cluster/addresses.ts";
import type { ClusterRecord, KeyPair } from "../cluster/record.ts";
import { required } from "../cluster/record-access.ts";
import { leafOptions, trustIn } from "./authorities.ts";
import { expiryOf, issue } from "./certificate.ts";
import { kubeconfig } from "./kubeconfig.ts";

type Credential = NonNullable<RequestOf<"cluster.kubeconfig">["credential"]>;

/** Returns the API's URL from the daemon's machine. */
export function assertHasApi(record: ClusterRecord): string {
  const { name, authorities } = record;
  const endpoint = localEndpoint(record);
  if (endpoint && authorities) return urlOf(endpoint);
  throw refusal("not-ready", `${name} has no API yet`, `See \`quorate status ${name}\`.`);
}

/** Once every node trusts the new CA, it signs, so that a credential still works after the rotation. */
export function signerOf(record: ClusterRecord): KeyPair {
  const { cluster, rotation } = required(record, "authorities");
  return (rotation?.stage === "trust" && !record.roll && rotation.others?.cluster) || cluster;
}

export async function issueFor(record: ClusterRecord, { user, groups, ttlMs }: Credential): Promise<KeyPair> {
  const { algorithm, validForMs } = leafOptions(record.spec);
  if (ttlMs > validForMs)
    throw refusal(
      "usage",
      `A credential of ${record.name} lasts for at most ${formatDuration(validForMs)}`,
      "Use a shorter `--ttl`.",
    );
  if (expiryOf(required(record, "authorities").cluster.cert) < Date.now())
    throw refusal("authority-expired", "The cluster CA has expired", `Run \`quorate certs renew ${record.name}\`.`);
  return issue({ commonName: user, groups, usages: ["client"] }, { algorithm, validForMs: ttlMs }, signerOf(record));
}

interface Holder {
  /** The default is the shared admin credential. */
  readonly credential?: KeyPair;
  /** Gives the context a name of its own. */
  readonly user?: string;
  /** Any URL that leads to the API, whether or not its certificates name that host. */
  readonly server?: string;
}

export function exportKubeconfig(record: ClusterRecord, holder: Holder = {}): ReplyOf<"cluster.kubeconfig"> {
  const local = assertHasApi(record);
  const authorities = required(record, "authorities");
  const { credential = authorities.admin, user, server } = holder;
  const cluster = contextName(record.name);
  const context = user === undefined ? cluster : `${user}@${cluster}`;
  return {
    context,
    kubeconfig: kubeconfig({
      cluster,
      clusterId: record.id,
      user: context,
      context,
      server: server ?? local,
      serverName: server || record.roll?.takesOver ? API_NAME : undefined,
      authority: trustIn(authorities, "cluster"),
      credential,
    }),
    expiresAt: new Date(expiryOf(credential.cert)).toISOString(),
  };
}
