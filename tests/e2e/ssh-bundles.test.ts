// The official sources, as a local mirror and a real registry. The programs in them are stand-ins.
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { basename } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { constantsUrl, kubeadmImages } from "../../packages/sdk/src/bundle/kubeadm-images.ts";
import { KUBERNETES_IMAGES } from "../../packages/sdk/src/bundle/manifest.ts";
import { imagesToPull, officialDownloads } from "../../packages/sdk/src/bundle/official.ts";
import { freePort, DEFAULT_KUBERNETES_VERSION as VERSION } from "../../packages/sdk/src/internal.ts";
import { eventually } from "../support/cluster.ts";
import { BUNDLE, HOSTS, LATEST, listOf, on, operatorOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { docker, run, start } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

const WANTED = { kubernetes: VERSION, arch: "amd64", vip: true } as const;
/** The stand-in for kubeadm lists no images, so they come from this stand-in for its source. */
const CONSTANTS = 'CoreDNSVersion = "v1.14.2"\nPauseVersion = "3.10.2"\nDefaultEtcdVersion = "3.6.8-0"\n';
const LISTED = [
  ...KUBERNETES_IMAGES.map((name) => `${name}:${VERSION}`),
  "coredns/coredns:v1.14.2",
  "pause:3.10.2",
  "etcd:3.6.8-0",
].map((image) => `registry.k8s.io/${image}`);
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const program = () => Buffer.concat([readFileSync("/usr/bin/true"), randomBytes(200_000)]);

/** Official tags name an index of several architectures. Here the other one comes first, and cannot be pulled. */
async function wrapInIndex(image) {
  const url = `http://${image.replace("/", "/v2/").replace(/:([^:]+)$/, "/manifests/$1")}`;
  const mediaType = "application/vnd.docker.distribution.manifest.v2+json";
  const put = async (target, type, body) =>
    expect((await fetch(target, { method: "PUT", headers: { "content-type": type }, body })).status).toBe(201);
  const real = await (await fetch(url, { headers: { accept: mediaType } })).text();
  const unusable = JSON.stringify({ ...JSON.parse(real), layers: undefined });
  await put(`${url}-other`, mediaType, unusable);
  const entry = (body, architecture) => ({
    mediaType,
    digest: `sha256:${sha256(body)}`,
    size: body.length,
    platform: { os: "linux", architecture },
  });
  const list = "application/vnd.docker.distribution.manifest.list.v2+json";
  await put(
    url,
    list,
    JSON.stringify({ schemaVersion: 2, mediaType: list, manifests: [entry(unusable, "arm64"), entry(real, "amd64")] }),
  );
}

describeWith(HOSTS, "a real kubeadm", () => {
  test("lists its images, with no need of its source", async () => {
    const { folder } = userForTest();
    await run("tar", ["-xf", BUNDLE, "bin/kubeadm"], { cwd: folder });
    const call = { signal: new AbortController().signal, progress() {} };
    const noSource = () => Promise.reject(new Error("its source was asked for"));
    const images = await kubeadmImages({ ...WANTED, kubernetes: LATEST }, `${folder}/bin/kubeadm`, noSource, call);
    expect(images.map((image) => image.split(":")[0])).toEqual(LISTED.map((image) => image.split(":")[0]));
    expect(images).toContain(`registry.k8s.io/kube-apiserver:${LATEST}`);
  });
});

describeWith([...HOSTS, "docker-registry"], "official bundles", () => {
  const { user, file } = operatorOf(1);
  const files = new Map();
  const requests = [];
  const faults = { cut: new Set(), tampered: undefined };
  let url: string;
  let registry: ReturnType<typeof start>;
  let server: ReturnType<typeof createServer>;

  async function archive(folder, names) {
    mkdirSync(`${user.folder}/${folder}`, { recursive: true });
    for (const name of names) writeFileSync(`${user.folder}/${folder}/${name}`, program(), { mode: 0o755 });
    await run("tar", ["-czf", "archive.tgz", folder], { cwd: user.folder });
    return readFileSync(`${user.folder}/archive.tgz`);
  }

  /** Serves the files, with ranges, and stands before the registry as one that wants a token. */
  const serve = (port) => (incoming, response) => {
    const { pathname } = new URL(incoming.url, url);
    requests.push(`${incoming.url} ${incoming.headers.range ?? ""}`.trim());
    if (pathname === "/token") return response.end(JSON.stringify({ token: "anonymous" }));
    if (pathname.startsWith("/v2/")) {
      if (incoming.headers.authorization !== "Bearer anonymous")
        return response.writeHead(401, { "www-authenticate": `Bearer realm="${url}/token",service="lab"` }).end();
      const target = { host: "127.0.0.1", port, path: pathname, headers: incoming.headers };
      return request(target, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))).end();
    }
    if (!files.has(pathname)) return response.writeHead(404).end();
    const from = Number(incoming.headers.range?.match(/\d+/)[0] ?? 0);
    const bytes = pathname === faults.tampered ? program() : files.get(pathname).subarray(from);
    response.writeHead(from > 0 ? 206 : 200, { "content-length": bytes.length });
    if (faults.cut.delete(pathname))
      response.write(bytes.subarray(0, 100_000), () => setTimeout(() => response.destroy(), 300));
    else response.end(bytes);
  };

  const create = (env = {}, mirror = url) =>
    user.try(["bundle", "create", "--mirror", mirror, "--registry-mirror", url, "-o", "made.tar", "--json"], {
      env: { XDG_CACHE_HOME: user.folder, ...env },
    });

  beforeAll(async () => {
    for (const { url: source, sums, into } of officialDownloads(WANTED)) {
      const contents = {
        "bin/": ["containerd", "containerd-shim-runc-v2", "containerd-stress", "ctr"],
        "cni/": ["ptp", "host-local", "portmap", "loopback"],
      }[into];
      const bytes = contents ? await archive(into, contents) : program();
      files.set(source.slice("https:/".length), bytes);
      files.set(
        sums.slice("https:/".length),
        Buffer.from(source.includes("dl.k8s.io") ? sha256(bytes) : `${sha256(bytes)}  ${basename(source)}\n`),
      );
    }
    files.set(constantsUrl(VERSION).slice("https:/".length), Buffer.from(CONSTANTS));

    const port = await freePort();
    const config = {
      version: "0.1",
      log: { level: "error", accesslog: { disabled: true } },
      http: { addr: `127.0.0.1:${port}` },
      storage: { filesystem: { rootdirectory: `${user.folder}/registry` } },
    };
    registry = start("docker-registry", ["serve", user.write("registry.yaml", config)]);
    await eventually(() => fetch(`http://127.0.0.1:${port}/v2/`), 20_000);
    for (const image of imagesToPull(WANTED, LISTED)) {
      const name = image.replace(/^[^/]+/, `127.0.0.1:${port}`).split("@")[0];
      await docker("import", `${user.folder}/archive.tgz`, name);
      await docker("push", name);
      await docker("rmi", name);
      if (name.includes("/pause:")) await wrapInIndex(name);
    }
    server = createServer(serve(port)).listen(0, "127.0.0.1");
    await once(server, "listening");
    url = `http://127.0.0.1:${server.address().port}`;
  });

  afterAll(() => {
    registry.child.kill();
    server.close();
  });

  test("refuse a file that does not match its published sum", async () => {
    faults.tampered = [...files.keys()][0];
    expect(await create()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/kubeadm has the SHA-256.*\[bad-checksum\]/),
    });
    faults.tampered = undefined;
  });

  test("resume a download that breaks off, and fetch no part twice", async () => {
    const kubelet = [...files.keys()].find((path) => path.endsWith("/kubelet"));
    faults.cut.add(kubelet);
    const { status, stderr, stdout } = await create();
    expect(status, stderr).toBe(0);
    expect(requests).toContain(`${kubelet} bytes=100000-`);
    expect(JSON.parse(stdout).manifest.files).toContainEqual({
      path: "bin/kubelet",
      size: files.get(kubelet).length,
      sha256: sha256(files.get(kubelet)),
    });

    const first = sha256(readFileSync(`${user.folder}/made.tar`));
    requests.length = 0;
    expect((await create()).status).toBe(0);
    expect(requests.filter((path) => !/\.sha256|constants\.go|\/manifests\/|^\/token/.test(path))).toEqual([]);
    expect(sha256(readFileSync(`${user.folder}/made.tar`))).toBe(first);
  });

  test("hold images that containerd imports under their official names", async () => {
    const script =
      "tar -xf /made.tar -C /tmp; containerd &>/dev/null & until ctr version &>/dev/null; do sleep 0.1; done; for image in /tmp/images/*; do ctr images import --no-unpack $image >/dev/null; done; ctr images list -q";
    const names = await docker(
      "run",
      "--rm",
      "--privileged",
      "--network",
      "none",
      "-v",
      `${user.folder}/made.tar:/made.tar:ro`,
      "--entrypoint",
      "bash",
      process.env.QUORATE_NODE_IMAGE,
      "-ec",
      script,
    );
    expect(names.split("\n")).toEqual(
      imagesToPull(WANTED, LISTED)
        .map((image) => image.split("@")[0])
        .sort(),
    );
  });

  test("are packed again from a folder, under the name of the architecture that is found there", async () => {
    mkdirSync(`${user.folder}/parts`);
    await run("tar", ["-xf", "made.tar", "-C", "parts"], { cwd: user.folder });
    await user.quorate("bundle", "create", "--from", "parts");
    const sumOf = (name) => sha256(readFileSync(`${user.folder}/${name}`));
    expect(sumOf(`quorate-${VERSION}-amd64.tar`)).toBe(sumOf("made.tar"));
  });

  test.each([
    ["hosts", { servers: listOf("host1") }],
    ["guests", { driver: { name: "vm", configFile: undefined, image: process.env.LAB_GUEST_IMAGE, accel: "tcg" } }],
  ])("are looked at by a dry run for %s, where the file names one", async (_, spec) => {
    const plan = (kubernetes) => user.try(["apply", "--dry-run", "--json", "-f", file({ ...spec, kubernetes })]);
    const codeOf = async (kubernetes) => JSON.parse((await plan(kubernetes)).stdout).error?.code;
    expect(await codeOf({ bundle: "absent.tar" })).toBe("bad-bundle");
    expect(await codeOf({ bundle: "made.tar", version: "v1.33.4" })).toBe("version-mismatch");
    expect(await plan({ bundle: "made.tar" })).toMatchObject({ status: 0 });
  });

  test("go through the proxy that the environment names", async () => {
    const asked = [];
    const proxy = createServer()
      .on("connect", ({ url: target }, socket) => asked.push(target) && socket.end("HTTP/1.1 403 Forbidden\r\n\r\n"))
      .listen(0, "127.0.0.1");
    await once(proxy, "listening");
    const address = `http://127.0.0.1:${proxy.address().port}`;
    const { status } = await create({ HTTP_PROXY: address, http_proxy: address, NO_PROXY: "", no_proxy: "" }).finally(
      () => proxy.close(),
    );
    expect([status, asked]).toEqual([1, [url.slice("http://".length)]]);
  });

  test("are fetched by apply itself, without keepalived, and uploaded only once", async () => {
    mkdirSync(user.home, { recursive: true });
    user.write("home/config.yaml", { bundles: { mirror: url, registryMirror: url } });
    // The stand-ins cannot be installed, which leaves the host with the upload.
    const first = await user.try(["apply", "-f", file({ kubernetes: {}, servers: listOf("host1") })]);
    expect(first.stderr).toMatch(/getting kubeadm[\s\S]*Installing the bundle failed on host1/);
    expect(await on("host1", "ls /var/lib/quorate/bundle/images | wc -l")).toBe(
      String(imagesToPull({ ...WANTED, vip: false }, LISTED).length),
    );
    expect((await user.try(["apply", "prod"])).stderr).toContain("has the bundle already");
    await user.quorate("delete", "prod", "--yes");
    await on("host1", "test ! -e /usr/local/bin/kubelet");
  });
});
