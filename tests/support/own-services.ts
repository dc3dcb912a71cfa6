// An etcd and a load balancer of the user's own, for the lab's hosts.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { issue } from "../../packages/core/src/pki/certificate.ts";
import { NET } from "./hosts.ts";
import { start } from "./run.ts";

/** The lab's own address on the hosts' network. The etcd, the balancer and the proxy listen there. */
export const HERE = `${NET}.1`;
const SERVERS = [11, 12, 13].map((last) => `${NET}.${last}`);
export const ENDPOINTS = [1, 2, 3].map((number) => `https://${HERE}:${23_790 + number}`);

export async function listen(port, serve) {
  const server = createServer((socket) => serve(socket.on("error", () => undefined))).listen(port, HERE);
  await once(server, "listening");
  return server.unref();
}

/** Like some clouds' balancers, it cannot send a server's traffic back to that server. */
export function balance(client, [backend, ...others] = SERVERS.filter((address) => address !== client.remoteAddress)) {
  if (!backend) return client.destroy();
  const upstream = connect(6443, backend).on("error", () =>
    upstream.bytesWritten > 0 ? client.destroy() : balance(client, others),
  );
  upstream.once("connect", () =>
    client
      .once("close", () => upstream.destroy())
      .pipe(upstream)
      .pipe(client),
  );
}

export async function startEtcd(user) {
  const terms = { algorithm: "ECDSA-P256", validForMs: 86_400_000 };
  const ca = await issue({ commonName: "own-etcd", usages: ["authority"] }, terms);
  const leaf = await issue({ commonName: "etcd", usages: ["server", "client"], sans: [HERE] }, terms, ca);
  const [caFile, certFile, keyFile] = [
    user.write("ca.crt", ca.cert),
    user.write("etcd.crt", leaf.cert),
    user.write("etcd.key", leaf.key),
  ];
  const peers = ENDPOINTS.map((_, index) => `http://127.0.0.1:${23_801 + index}`);
  const members = ENDPOINTS.map((url, index) => {
    const flags = {
      name: `e${index}`,
      "data-dir": `${user.folder}/e${index}`,
      "listen-client-urls": url,
      "advertise-client-urls": url,
      "listen-peer-urls": peers[index],
      "initial-advertise-peer-urls": peers[index],
      "initial-cluster": peers.map((peer, other) => `e${other}=${peer}`),
      "client-cert-auth": true,
      "trusted-ca-file": caFile,
      "cert-file": certFile,
      "key-file": keyFile,
      "log-level": "error",
    };
    return start(
      process.env.LAB_ETCD,
      Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    );
  });
  return { members, external: { endpoints: ENDPOINTS, caFile, certFile, keyFile } };
}
