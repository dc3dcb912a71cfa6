import type { KeyPair } from "../cluster/record.ts";
import { toYaml } from "../yaml.ts";

interface KubeconfigParts {
  readonly cluster: string;
  readonly user: string;
  readonly context?: string;
  /** Distinguishes this cluster's entry from that of an earlier cluster with the same name. */
  readonly clusterId?: string;
  readonly server: string;
  /** The name to verify, if the server's certificate is not valid for the host in `server`. */
  readonly serverName?: string;
  readonly authority: string;
  /** A path names one file that holds both the certificate and the key. */
  readonly credential: KeyPair | { readonly path: string };
}

const base64 = (pem: string): string => Buffer.from(pem).toString("base64");

export function kubeconfig(parts: KubeconfigParts): string {
  const { cluster, clusterId, user, context = `${user}@${cluster}`, server, serverName, authority, credential } = parts;
  const proof =
    "path" in credential
      ? { "client-certificate": credential.path, "client-key": credential.path }
      : { "client-certificate-data": base64(credential.cert), "client-key-data": base64(credential.key) };
  const extensions = clusterId && [{ name: "quorate", extension: { clusterId } }];
  return toYaml({
    apiVersion: "v1",
    kind: "Config",
    clusters: [
      {
        name: cluster,
        cluster: { server, "tls-server-name": serverName, "certificate-authority-data": base64(authority), extensions },
      },
    ],
    users: [{ name: user, user: proof }],
    contexts: [{ name: context, context: { cluster, user } }],
    "current-context": context,
  });
}
