// A registry with a private CA and a password. Its one image has the lab's etcd, and no etcdutl.
import { once } from "node:events";
import { createServer } from "node:https";
import { dirname } from "node:path";
import { issue } from "../../packages/core/src/pki/certificate.ts";
import { sha256 } from "../../packages/sdk/src/internal.ts";
import { ETCD } from "./needs.ts";
import { attempt } from "./run.ts";

const OCI = "application/vnd.oci.image";
const [USER, PASSWORD] = ["puller", "pa ss:wd"];

const blobOf = (type, content) => ({
  content,
  descriptor: { mediaType: `${OCI}.${type}`, digest: `sha256:${sha256(content)}`, size: content.length },
});

async function imageBlobs() {
  const { bytes } = await attempt("tar", ["-chC", dirname(ETCD), "etcd", "etcdctl"]);
  const layer = blobOf("layer.v1.tar", bytes.stdout);
  const rootfs = { type: "layers", diff_ids: [layer.descriptor.digest] };
  const settings = { architecture: "amd64", os: "linux", config: { Env: ["PATH=/"] }, rootfs };
  const config = blobOf("config.v1+json", JSON.stringify(settings));
  const parts = { config: config.descriptor, layers: [layer.descriptor] };
  const manifest = JSON.stringify({ schemaVersion: 2, mediaType: `${OCI}.manifest.v1+json`, ...parts });
  return [blobOf("manifest.v1+json", manifest), config, layer];
}

/** `entry` is for a cluster file's `registries`. */
export async function startEtcdRegistry(user, address, tag) {
  const options = { algorithm: "ECDSA-P256", validForMs: 3_600_000 };
  const ca = await issue({ commonName: "registry-ca", usages: ["authority"] }, options);
  const pair = await issue({ commonName: "registry", usages: ["server"], sans: [address] }, options, ca);
  const blobs = await imageBlobs();
  const server = createServer(pair, ({ url, headers }, reply) => {
    if (headers.authorization !== `Basic ${btoa(`${USER}:${PASSWORD}`)}`)
      return reply.writeHead(401, { "www-authenticate": 'Basic realm="test"' }).end();
    const wanted = url.split("?")[0].split("/").at(-1);
    const blob = wanted === tag ? blobs[0] : blobs.find(({ descriptor }) => descriptor.digest === wanted);
    if (!blob) return reply.writeHead(404).end();
    const { mediaType, digest, size } = blob.descriptor;
    reply.writeHead(200, { "content-type": mediaType, "content-length": size, "docker-content-digest": digest });
    reply.end(blob.content);
  }).listen(0, address);
  await once(server, "listening");
  const files = { caFile: user.write("registry-ca.crt", ca.cert), passwordFile: user.write("password", PASSWORD) };
  return { server, entry: { host: `${address}:${server.address().port}`, username: USER, ...files } };
}
