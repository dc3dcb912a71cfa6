import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packBundle } from "@quorate/sdk/bundle";
import { exactVersion, sha256 } from "@quorate/sdk/internal";
import { afterAll, beforeAll, expect, test } from "vitest";
import { builtCluster } from "../../cluster/cluster.fixture.ts";
import { readBundle } from "../../node/bundles.ts";
import { assertWhole } from "../../node/offered-bundles.ts";
import { describeRoute } from "./route.ts";
import { lastBundle, routeTo } from "./upgrade.ts";

const folder = mkdtempSync(join(tmpdir(), "quorate-route-"));
const at = (name) => join(folder, name);
const record = builtCluster({ kubernetes: { version: "v1.33.4" } });
const CONTENT = "an image".repeat(1000);

async function pack(name, kubernetes, ...etcd) {
  const paths = etcd.map((tag) => `images/registry.k8s.io_etcd_${tag}.tar`);
  const files = paths.map((path) => ({ path, size: CONTENT.length, sha256: sha256(CONTENT) }));
  const contents = new Map(paths.map((path) => [path, at("other.tar")]));
  await packBundle(contents, { version: 1, kubernetes, arch: "amd64", files }, at(name));
}

beforeAll(async () => {
  writeFileSync(at("other.tar"), CONTENT);
  mkdirSync(at("empty"));
  await pack("34-old.tar", "v1.34.3", "3.6.5-0");
  await pack("34.tar", "v1.34.11", "3.5.32-0", "3.6.5-0");
  await pack("36.tar", "v1.36.8", "3.6.8-0");
  await pack("apart/37.tar", "v1.37.3", "3.6.13-0", "3.7.0-0");
});
afterAll(() => rmSync(folder, { recursive: true }));

async function routeOf(version, paths, from = record) {
  const bundle = await lastBundle({ record: from }, version, paths.map(at));
  return routeTo({ record: from }, { kubernetes: { version, bundle } }, paths.map(at));
}

const described = async (route, from = record) =>
  describeRoute(from, { nodes: new Map([["a", { etcd: { report: { version: "3.5.21" } } }]]) }, route);

test("takes each minor's newest bundle from a folder, downloads the rest, and tells etcd's whole way", async () => {
  expect(await described(await routeOf("v1.37.3", [".", "apart/37.tar"]))).toEqual({
    isLonger: true,
    findings: [
      `Upgrade 1 of 4: v1.34.11 comes from ${at("34.tar")}. etcd goes to 3.6.5, through 3.5.32.`,
      `Upgrade 2 of 4: ${exactVersion("v1.35")} is downloaded.`,
      `Upgrade 3 of 4: v1.36.8 comes from ${at("36.tar")}. etcd goes to 3.6.8.`,
      `Upgrade 4 of 4: v1.37.3 comes from ${at("apart/37.tar")}. etcd goes to 3.7.0, through 3.6.13.`,
    ],
  });
});

test("tells etcd's step before an official bundle is downloaded", async () => {
  expect((await described(await routeOf("v1.34.3", []))).findings).toEqual([
    "v1.34.3 is downloaded. etcd goes to 3.6, through a later 3.5.",
  ]);
});

test("finds the bundles beside a cluster file's", async () => {
  const route = await routeTo({ record }, { kubernetes: { version: "v1.36.8", bundle: at("36.tar") } }, []);
  expect(route.map(({ bundle }) => bundle)).toEqual([at("34.tar"), undefined, at("36.tar")]);
});

test("prefers a named bundle, and refuses the route if that lacks etcd's step", async () => {
  const route = await routeOf("v1.36.8", ["34-old.tar", "36.tar"]);
  expect(route[0]).toEqual({ version: "v1.34.3", bundle: at("34-old.tar") });
  await expect(described(route)).rejects.toThrow("from 3.5.21 to 3.6.5 until it has run 3.5.26");
});

test("refuses a pinned etcd 3.5 at the start, though only the last leg cannot run it", async () => {
  const pinned = builtCluster({ kubeadm: { clusterConfiguration: { etcd: { local: { imageTag: "3.5.26-0" } } } } });
  await expect(described(await routeOf("v1.36.8", ["."]), pinned)).rejects.toThrow("v1.36.8 cannot run etcd 3.5.26");
});

test("finishes an unfinished upgrade first", async () => {
  const route = await routeOf("v1.34.11", ["."], { ...record, roll: { from: "v1.32.1" } });
  expect(route.map(({ version }) => version)).toEqual(["v1.33.4", "v1.34.11"]);
});

test.each([
  ["v1.35.1", ["apart"], "holds Kubernetes v1.35.1, only v1.37.3"],
  ["v1.35.1", ["empty"], "No bundle at"],
  ["v1.35.1", ["other.tar"], "is not a bundle"],
  ["v1.35.1", ["missing"], "Cannot read the bundle"],
  ["v1.33.1", ["."], "cannot go back"],
  ["v1.99.0", [], "of which this Quorate knows no release"],
])("refuses %s from %j", async (version, paths, why) => {
  await expect(routeOf(version, paths)).rejects.toThrow(why);
});

test.each([
  ["cut short", (path) => truncateSync(path, statSync(path).size - 4000)],
  ["altered", (path) => writeFileSync(path, readFileSync(path, "latin1").replace("an image", "an Image"), "latin1")],
])("refuses a bundle that is %s", async (_how, damage) => {
  await pack("damaged/35.tar", "v1.35.1", "3.6.6-0");
  const [bundle, { signal }] = [await readBundle(at("damaged/35.tar")), new AbortController()];
  await assertWhole(bundle, signal);
  damage(bundle.path);
  await expect(assertWhole(bundle, signal)).rejects.toThrow("is damaged");
});
