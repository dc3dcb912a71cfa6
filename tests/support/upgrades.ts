import { askEtcd } from "./cluster.ts";

/** The version of each server's etcd. */
export const etcdVersionsOn = (servers) =>
  Promise.all(servers.map(async (server) => (await askEtcd(server, "maintenance/status")).version));
