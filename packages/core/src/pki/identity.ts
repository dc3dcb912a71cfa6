import { LOOPBACK } from "@quorate/sdk/internal";
import { API_NAME } from "../cluster/addresses.ts";
import type { ClusterPki, ClusterRecord } from "../cluster/record.ts";
import { required } from "../cluster/record-access.ts";
import { daemonCredential, trustIn } from "./authorities.ts";

export interface Identity {
  /** The name that the server's certificate must carry. */
  readonly host: string;
  readonly ca: string;
  readonly cert: string;
  readonly key: string;
}

const KEEP_FOR_MS = 60 * 60_000;

type Cache = WeakMap<ClusterPki, { readonly at: number; readonly identity: Promise<Identity> }>;

const issued: Readonly<Record<"cluster" | "etcd", Cache>> = { cluster: new WeakMap(), etcd: new WeakMap() };

/** The daemon's client identity for etcd or the API. Cached, since issuing one costs more than most requests. */
export function daemonIdentity(record: ClusterRecord, name: "cluster" | "etcd"): Promise<Identity> {
  const authorities = required(record, "authorities");
  const cached = issued[name].get(authorities);
  if (cached && Math.abs(Date.now() - cached.at) < KEEP_FOR_MS) return cached.identity;
  const ca = trustIn(authorities, name);
  const host = name === "etcd" ? LOOPBACK : API_NAME;
  const identity = daemonCredential(authorities[name]).then((pair) => ({ ...pair, host, ca }));
  issued[name].set(authorities, { at: Date.now(), identity });
  return identity;
}

/** The identity that kubectl has with the exported kubeconfig. */
export async function adminIdentity(record: ClusterRecord, host: string): Promise<Identity> {
  const authorities = required(record, "authorities");
  return { ...authorities.admin, host: record.roll?.takesOver ? API_NAME : host, ca: trustIn(authorities, "cluster") };
}
