// A cluster from the daemon's own download. The mirror serves the lab's real programs and images as the official ones.
import { once } from "node:events";
import { createReadStream, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fileSum } from "../../packages/sdk/src/bundle/archive.ts";
import { officialDownloads } from "../../packages/sdk/src/bundle/official.ts";
import { BUNDLE, HOSTS, holderOfVip, LATEST, listOf, on, operatorOf, VIP } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { run } from "../support/run.ts";

const OCI = "application/vnd.oci.image";

describeWith(HOSTS, "a cluster with no bundle of its own", () => {
  const { user, file } = operatorOf(1);
  const files = new Map();
  const requests = [];
  const apply = (more = {}) =>
    user.json("apply", "--yes", "-f", file({ kubernetes: { version: LATEST }, servers: listOf("host1"), ...more }));

  async function addFiles(parts) {
    for (const { url, sums, into } of officialDownloads({ kubernetes: LATEST, arch: "amd64", vip: true })) {
      const path = `${parts}/${into.replace(/\/$/, ".tgz")}`;
      const packed = { "bin/": "bin/c*", "cni/": "cni" }[into];
      if (packed) await run("sh", ["-c", `tar -c ${packed} | gzip -1 >"$0"`, path], { cwd: parts });
      files.set(url.slice("https:/".length), { path }).set(sums.slice("https:/".length), await fileSum(path, 256));
    }
  }

  /** The manifest of the lab's image of that name, whatever tag is asked for. */
  async function manifestOf(parts, name) {
    const archive = readdirSync(`${parts}/images`).findLast((each) => each.includes(name));
    const folder = `${parts}/${name}`;
    mkdirSync(folder, { recursive: true });
    await run("tar", ["-xf", `${parts}/images/${archive}`, "-C", folder]);
    const [{ Config, Layers }] = JSON.parse(readFileSync(`${folder}/manifest.json`, "utf8"));
    const blob = async (inside, type) => {
      const path = `${folder}/${inside}`;
      const digest = `sha256:${await fileSum(path, 256)}`;
      files.set(digest, { path });
      return { mediaType: `${OCI}.${type}`, digest, size: statSync(path).size };
    };
    const layers = await Promise.all(Layers.map((layer) => blob(layer, "layer.v1.tar")));
    return JSON.stringify({ schemaVersion: 2, config: await blob(Config, "config.v1+json"), layers });
  }

  const server = createServer(async ({ url, headers }, response) => {
    requests.push(url);
    if (headers.authorization !== `Basic ${btoa("me:secret")}`) return response.writeHead(401).end();
    const [, image] = url.match(/([^/]+)\/manifests\//) ?? [];
    if (image) {
      response.setHeader("content-type", `${OCI}.manifest.v1+json`);
      if (!files.has(image)) files.set(image, await manifestOf(`${user.folder}/parts`, image));
      return response.end(files.get(image));
    }
    const found = files.get(url.replace(/.*\/blobs\//, ""));
    return found.path ? createReadStream(found.path).pipe(response) : response.end(found);
  });

  beforeAll(async () => {
    const parts = `${user.folder}/parts`;
    for (const folder of [parts, user.home]) mkdirSync(folder, { recursive: true });
    await run("tar", ["-xf", BUNDLE, "-C", parts]);
    await addFiles(parts);
    await once(server.listen(0, "127.0.0.1"), "listening");
    const mirror = `http://me:secret@127.0.0.1:${server.address().port}`;
    user.write("home/config.yaml", { bundles: { mirror, registryMirror: mirror } });
  });
  afterAll(() => void server.close());

  test("runs the images that its kubeadm lists, and has no keepalived", async () => {
    expect(await apply()).toMatchObject({ cluster: { phase: "Ready" } });
    const listed = (await on("host1", `kubeadm config images list --kubernetes-version ${LATEST}`)).split("\n");
    const { items } = await user.get("pods", "-n", "kube-system");
    expect(new Set(items.map(({ spec }) => spec.containers[0].image))).toEqual(
      new Set(listed.filter((image) => !image.includes("/pause:"))),
    );
    expect(requests.join()).not.toContain("keepalived");
  });

  test("gets keepalived when it moves to a floating address", async () => {
    expect(await apply({ api: { vip: VIP } })).toMatchObject({
      cluster: { phase: "Ready", endpoint: `https://${VIP}:6443` },
    });
    expect(await user.quorate("daemon", "logs")).not.toContain(":secret");
  });

  test("serves that address from a host that has only another bundle's keepalived", async () => {
    await on(
      "host1",
      `systemctl stop quorate-vip; test -z "$(ip address show to ${VIP})"
      image=$(ctr -n k8s.io images list -q | grep keepalived:)
      ctr -n k8s.io images tag $image example.test/keepalived:later; ctr -n k8s.io images rm $image
      systemctl start quorate-vip`,
    );
    expect(await holderOfVip(["host1"])).toBe("host1");
  });
});
