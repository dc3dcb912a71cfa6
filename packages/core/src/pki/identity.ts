import { LOOPBACK } from "@quorate/sdk/internal";
import { API_NAME } from "../cluster/addresses.ts";
import type { ClusterPki, ClusterRecord } from "../cluster/record.ts";
import { stored } from "../cluster/record-access.ts";
import { daemonCredential, trustIn } from "./authorities.ts";

export interface Identity {
  /** The name that the server's certificate must carry. */
  readonly host: string;
  readonly ca: string;
  readonly cert: string;
  readonly key: string;
}

const KEEP_FOR_MS = 60 * 60_000;

type Kept = WeakMap<ClusterPki, { readonly at: number; readonly identity: Promise<Identity> }>;

const issued: Readonly<Record<"cluster" | "etcd", Kept>> = { cluster: new WeakMap(), etcd: new WeakMap() };

/** Who the daemon is to a server's etcd or API. It is kept, since making it costs more than most requests do. */
export function daemonIdentity(record: ClusterRecord, name: "cluster" | "etcd"): Promise<Identity> {
  const authorities = stored(record, "authorities");
  const kept = issued[name].get(authorities);
  if (kept && Math.abs(Date.now() - kept.at) < KEEP_FOR_MS) return kept.identity;
  const ca = trustIn(authorities, name);
  const identity = daemonCredential(authorities[name]).then((pair) => ({
    ...pair,
    host: name === "etcd" ? LOOPBACK : API_NAME,
    ca,
  }));
  issued[name].set(authorities, { at: Date.now(), identity });
  return identity;
}

/** As kubectl is, with the exported kubeconfig. */
export async function adminIdentity(record: ClusterRecord, host: string): Promise<Identity> {
  const authorities = stored(record, "authorities");
  return { ...authorities.admin, host: record.roll?.takesOver ? API_NAME : host, ca: trustIn(authorities, "cluster") };
}
