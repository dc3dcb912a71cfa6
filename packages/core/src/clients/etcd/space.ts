import { type Call, failure, formatBytes, messageOf, sleep } from "@quorate/sdk/internal";
import { NOSPACE } from "../../cluster/etcd-health.ts";
import type { EtcdClient } from "./client.ts";

/** Kubernetes renews a lease about every 2 s, and that write raises the alarm again if the database is still full. */
const NEXT_WRITE_MS = 3000;

type Members = ReadonlyMap<string, EtcdClient>;

/** Drops all earlier revisions. One member is defragmented at a time, and the leader last. Gives that leader. */
export async function compactHistory(clients: Members, { signal, progress }: Call): Promise<EtcdClient> {
  const asked = [...clients].map(([name, etcd]) =>
    etcd.status(signal).then(
      (status) => (status.knowsLeader && !status.isLearner ? [{ name, etcd, status }] : []),
      () => [],
    ),
  );
  const members = (await Promise.all(asked)).flat().sort((a, b) => Number(a.status.leads) - Number(b.status.leads));
  const leader = members.at(-1);
  if (!leader) throw failure("no-quorum", "No member of etcd has a leader");

  await leader.etcd.compact(leader.status.revision, signal).catch((error: unknown) => {
    if (!messageOf(error).includes("has been compacted")) throw error;
  });
  for (const { name, etcd, status } of members) {
    await etcd.defragment(signal);
    const { databaseBytes } = await etcd.status(signal);
    progress(`${name}'s database went from ${formatBytes(status.databaseBytes)} to ${formatBytes(databaseBytes)}`);
  }
  return leader.etcd;
}

/** Clears the alarm of a full database. */
export async function freeSpace(clients: Members, call: Call): Promise<void> {
  const { signal } = call;
  const leader = await compactHistory(clients, call);
  await leader.disarm(NOSPACE, signal);
  await sleep(NEXT_WRITE_MS, signal);
  const { alarms, databaseBytes } = await leader.status(signal);
  if (alarms.includes(NOSPACE))
    // `apply` cannot change the flag now: it needs a rollout, which is refused while the alarm is raised.
    throw failure(
      "etcd-full",
      `etcd is full again, with ${formatBytes(databaseBytes)} of live data`,
      "Raise `--quota-backend-bytes` in /etc/kubernetes/manifests/etcd.yaml on each server in turn, or delete objects, and run `quorate repair` again. Then put the flag in the cluster file's `kubeadm.clusterConfiguration.etcd.local.extraArgs`.",
    );
}
