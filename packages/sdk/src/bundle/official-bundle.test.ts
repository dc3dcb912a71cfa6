import { mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { serving } from "../../../../tests/support/http.ts";
import { sha256 } from "../machine/files.ts";
import { writeArchive } from "./archive.ts";
import { constantsUrl } from "./kubeadm-images.ts";
import { BINARIES, CNI_PLUGINS, KUBERNETES_IMAGES, readBundleManifest } from "./manifest.ts";
import { officialDownloads } from "./official.ts";
import { officialBundle } from "./official-bundle.ts";

const VERSION = "v1.99.2";
const [HERE, FOREIGN] = process.arch === "arm64" ? ["arm64", "amd64"] : ["amd64", "arm64"];
const onLinux = test.runIf(process.platform === "linux");

const kubeadmListing = (etcd) => {
  const images = [
    ...KUBERNETES_IMAGES.map((name) => `${name}:$5`),
    "coredns/coredns:v9.0.0",
    "pause:9",
    `etcd:${etcd}`,
  ];
  return `#!/bin/sh\n${images.map((image) => `echo registry.k8s.io/${image}\n`).join("")}`;
};
const CONSTANTS = `const (
	// DefaultEtcdVersion = "0.0.0-0"
	MinExternalEtcdVersion = "3.5.24-0"
	DefaultEtcdVersion = "3.8.1-0"
	CoreDNSVersion = "v8.0.0"
	PauseVersion = "8"
)`;

/** A mirror of stand-ins, for files and images alike. */
async function mirrorOf({ arch = HERE, kubeadm = kubeadmListing("3.6.9-0"), constants = CONSTANTS } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const program = Buffer.alloc(20).fill("\x7fELF", 0, 4);
  program.writeUInt16LE(arch === "amd64" ? 62 : 183, 18);
  const wanted = { kubernetes: VERSION, arch, vip: false };
  const files = new Map([[constantsUrl(VERSION), constants]]);
  for (const { url, sums, into } of officialDownloads(wanted)) {
    const names = { "bin/": BINARIES.slice(3), "cni/": CNI_PLUGINS }[into] ?? [];
    const archive = join(folder, "archive");
    await writeArchive(
      archive,
      names.map((name) => ({ name, content: program, mode: 0o755 })),
    );
    const bytes = names.length > 0 ? gzipSync(readFileSync(archive)) : into === "bin/kubeadm" ? kubeadm : program;
    files.set(url, bytes).set(sums, sha256(bytes));
  }
  const config = JSON.stringify({ architecture: arch });
  const manifest = JSON.stringify({ config: { digest: `sha256:${sha256(config)}` }, layers: [] });
  const requests = [];
  const mirror = await serving(({ url }, response) => {
    requests.push(url);
    const body = url.startsWith("/v2/") ? (url.includes("/blobs/") ? config : manifest) : files.get(`https:/${url}`);
    response.writeHead(body ? 200 : 404).end(body);
  });
  const told = [];
  const call = { signal: new AbortController().signal, progress: (message) => told.push(message) };
  const get = (more = {}) => officialBundle({ ...wanted, ...more }, folder, { mirror, registryMirror: mirror }, call);
  return { get, files, requests, told, folder };
}

const imagesIn = async (path, pattern = /./) =>
  (await readBundleManifest(path)).files.flatMap(({ path }) =>
    path.startsWith("images/") && pattern.test(path) ? path.slice("images/".length, -".tar".length) : [],
  );

onLinux("a version that Quorate has never heard of gets the images that its kubeadm lists", async () => {
  const { get, requests } = await mirrorOf({ kubeadm: kubeadmListing("3.9.0-0") });
  expect(await imagesIn(await get(), /k8s/)).toEqual([
    "registry.k8s.io_coredns_coredns_v9.0.0",
    "registry.k8s.io_etcd_3.9.0-0",
    ...KUBERNETES_IMAGES.toSorted().map((name) => `registry.k8s.io_${name}_${VERSION}`),
    expect.stringContaining("registry.k8s.io_metrics-server_"),
    "registry.k8s.io_pause_9",
  ]);
  expect(requests.join()).not.toContain("constants.go");
});

test.each([
  ["is for another architecture", { arch: FOREIGN }],
  ["fails", { kubeadm: "#!/bin/sh\nexit 1\n" }],
])("where kubeadm %s, its source tells the images", async (_why, mirror) => {
  expect(await imagesIn(await (await mirrorOf(mirror)).get(), /etcd|dns|pause|proxy_v/)).toEqual([
    "registry.k8s.io_coredns_coredns_v8.0.0",
    "registry.k8s.io_etcd_3.8.1-0",
    `registry.k8s.io_kube-proxy_${VERSION}`,
    "registry.k8s.io_pause_8",
  ]);
});

test.each([
  ["is missing", "", /constants.go: HTTP 404/],
  ["has changed its form", "package constants", /has no CoreDNSVersion/],
])("where that source %s, the error says where to make the bundle", async (_why, constants, message) => {
  await expect((await mirrorOf({ arch: FOREIGN, constants })).get()).rejects.toMatchObject({
    problem: {
      code: "no-bundle",
      message: expect.stringMatching(message),
      hint: expect.stringContaining(`${VERSION} --arch ${FOREIGN}\` on Linux`),
    },
  });
});

onLinux.each([
  ["3.5.21-0", ["3.5.24-0"]],
  ["3.6.4-0", ["3.5.32-0", "3.6.5-0"]],
  ["3.7.0-0", ["3.6.13-0", "3.7.0-0"]],
])("for a kubeadm that wants etcd %s, the bundle has %j", async (own, tags) => {
  const { get } = await mirrorOf({ kubeadm: kubeadmListing(own) });
  expect(await imagesIn(await get(), /etcd/)).toEqual(tags.map((tag) => `registry.k8s.io_etcd_${tag}`));
});

test("keepalived is fetched only once a cluster has a floating address, and no bundle is made twice", async () => {
  const { get, requests } = await mirrorOf();
  const plain = await get();
  expect(requests.join()).not.toContain("keepalived");
  expect(await imagesIn(await get({ vip: true }), /keepalived/)).toHaveLength(1);
  requests.length = 0;
  expect(await get()).toBe(plain);
  expect(requests).toEqual([]);
});

test("a bundle of other parts is made again, and serves only while the sources fail", async () => {
  const { get, files, told, folder } = await mirrorOf();
  const [current, earlier] = [await get(), join(folder, `${VERSION}-${HERE}.tar`)];
  renameSync(current, earlier);
  expect(await get()).toBe(current);

  rmSync(current);
  files.clear();
  expect(await get()).toBe(earlier);
  expect(told.at(-1)).toMatch(/^using the earlier .*HTTP 404/);
  await expect(get({ vip: true })).rejects.toThrow("HTTP 404");
});
