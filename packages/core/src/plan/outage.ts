// Whether the API stays up while one server is down.
import { isServing, type Observation } from "../cluster/observation.ts";
import { quorum } from "../cluster/quorum.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { serversIn, withoutJoiningServers } from "../cluster/record-access.ts";

/** How many servers must serve for the API to take writes. `voters` may count members that Quorate does not know. */
const needed = (record: ClusterRecord, voters = 0): number =>
  record.spec.etcd?.external ? 1 : quorum(Math.max(voters, serversIn(record).length));

/** Why the cluster cannot lose a server even when it is healthy, if it cannot. */
export function whyNoRedundancy(record: ClusterRecord): string | undefined {
  const { length } = serversIn(record);
  if (length > needed(record)) return undefined;
  return length === 1 ? "it has only one server" : "etcd needs both of its two servers for quorum";
}

export const PODS_RESTART = "Every Deployment, DaemonSet and StatefulSet is restarted, to read its new credentials";

/** Describes a rollout's API outage, if it has one. A rollout usually runs before new servers join. */
export function outageOfRollout(record: ClusterRecord, during = withoutJoiningServers(record)): string | undefined {
  const why = whyNoRedundancy(during);
  return why && `This restarts the control plane of ${record.name}, and takes its API down for a while, since ${why}`;
}

/** Why this server must not go down now, if so. Without redundancy, all other servers must be healthy. */
export function whyNotTakeDown(
  record: ClusterRecord,
  { nodes, members }: Observation,
  server: string,
): string | undefined {
  const others = serversIn(record).flatMap(({ name }) => (name === server ? [] : name));
  const down = others.filter((name) => !isServing(nodes.get(name)));
  const voters = members?.filter(({ votes }) => votes).length;
  if (others.length - down.length >= (whyNoRedundancy(record) ? others.length : needed(record, voters)))
    return undefined;
  const loss = record.spec.etcd?.external ? "no API server would be left" : "etcd would lose quorum";
  return `${loss}, with ${down.length > 0 ? `${down.join(", ")} down` : "voters that Quorate does not know"}`;
}
