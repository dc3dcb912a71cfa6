// One Secret in etcd, and the keys with which each API server can read it.
import { SECURITY_FILES } from "../../../packages/core/src/kubeadm/paths.ts";

export const SECRET_PATH = "/api/v1/namespaces/default/secrets/password";

/** Their names. The first writes. */
export function keysOn({ disk }) {
  const config = disk.files.get(SECURITY_FILES.encryption);
  const providers = config ? JSON.parse(config).resources[0].providers : [{}];
  return providers.map(({ secretbox }) => secretbox?.keys[0].name ?? "in clear");
}

/** Any server that serves may be asked for the Secret, or for one that any other has just written. */
export function checkSecretsReadable(site) {
  const serving = [...site.hosts.values()].filter(({ servesApi }) => servesApi);
  site.kube.secretKey ??= serving[0] && keysOn(serving[0])[0];
  const needed = [site.kube.secretKey, ...serving.map((host) => keysOn(host)[0])];
  const blind = serving.find((host) => needed.some((key) => !keysOn(host).includes(key)));
  if (blind) site.violate("readable Secrets", `${blind.name} lacks a key that Secrets are under`);
}
