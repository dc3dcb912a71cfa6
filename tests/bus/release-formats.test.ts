import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { balancerTargets, routeTable } from "../../packages/core/src/cluster/addresses.ts";
import { changesBetween } from "../../packages/core/src/cluster/diff.ts";
import { currentMarks, hasRoutes, isOutdated } from "../../packages/core/src/cluster/digests.ts";
import { mergeSpec } from "../../packages/core/src/cluster/merge-spec.ts";
import { isPublished, publishRequest } from "../../packages/core/src/cluster/ports.ts";
import { nodesIn } from "../../packages/core/src/cluster/record-access.ts";
import { parseMetadata } from "../../packages/core/src/kubeadm/node-metadata.ts";
import { readContent, sourcesOf } from "../../packages/core/src/session/sources.ts";
import { SnapshotFolder } from "../../packages/core/src/snapshots/folder.ts";
import { Store } from "../../packages/core/src/store/store.ts";
import { Guest } from "../../packages/driver-vm/src/guest.ts";
import { writeArchive } from "../../packages/sdk/src/bundle/archive.ts";
import { readBundleManifest } from "../../packages/sdk/src/bundle/manifest.ts";
import { checkSpec, IDENTITY_SECRET, PASSPHRASE_SECRET, sha256, z } from "../../packages/sdk/src/internal.ts";
import { Merges } from "../../packages/sdk/src/kubeconfig/merges.ts";
import { copyStored, FOLDER, ORIGIN, SNAPSHOTS, storedJson, storedText } from "../release/stored.ts";

// The registries' digest covers the paths of their files, so the spec keeps those and the reads are redirected.
vi.mock("node:fs/promises", async (original) => {
  const [real, { FOLDER, ORIGIN }] = [await original(), await import("../release/stored.ts")];
  const redirected =
    (read) =>
    (path, ...rest) =>
      read(String(path).startsWith(`${ORIGIN}/`) ? FOLDER + path.slice(ORIGIN.length) : path, ...rest);
  return { ...real, stat: redirected(real.stat), readFile: redirected(real.readFile) };
});

const home = mkdtempSync(join(tmpdir(), "quorate-test-"));
afterAll(() => rmSync(home, { recursive: true }));
copyStored("home", home);

const written = storedJson("home/clusters/demo.json");
const record = (await Store.open(join(home, "clusters"))).get("demo");
const addressOf = (name) => `172.29.0.${10 + written.nodes.find((node) => node.name === name).slot}`;
const marksOf = (node) =>
  Object.fromEntries(
    readdirSync(join(FOLDER, "nodes", node, "marks")).map((mark) => [
      mark,
      storedText(`nodes/${node}/marks/${mark}`).trim(),
    ]),
  );

describe("the release's record", () => {
  test("is read with all that it holds", () => {
    expect(record).toMatchObject(written);
    expect(nodesIn(record).map(({ name, role, labels }) => [name, role, labels.zone])).toEqual([
      ["demo-server-1", "server", "a"],
      ["demo-server-2", "server", "b"],
      ["demo-server-3", "server", "c"],
      ["database", "agent", "b"],
    ]);
  });

  test("has its ports published already, and on every interface where it named none", () => {
    expect(publishRequest(record).ports.map(({ address, port }) => `${address}:${port}`)).toEqual([
      "0.0.0.0:18080",
      "127.0.0.1:18443",
    ]);
    expect(isPublished(record)).toBe(true);
  });

  test("shows the move to loopback when its unchanged file is applied, and none for its own spec", () => {
    const driver = { name: "docker", publishes: true, settings: z.object({}), machineSettings: z.object({}) };
    const changesBy = ({ ports }) => {
      const { spec } = checkSpec({ name: "demo", ports }, { driver, names: [] }, record.spec);
      return changesBetween(record.spec, mergeSpec(spec, record.spec));
    };
    expect(changesBy(parse(storedText("cluster.yaml")))).toEqual([
      { field: "ports", path: "ports[18080].address", from: "0.0.0.0", to: "127.0.0.1" },
    ]);
    expect(changesBy(record.spec)).toEqual([]);
  });

  test("keeps every interface for the ports of an operation that had yet to be accepted", async () => {
    const folder = join(home, "unfinished");
    mkdirSync(folder);
    const operation = { ...written.operation, state: "running", wanted: written.spec };
    writeFileSync(join(folder, "demo.json"), JSON.stringify({ ...written, operation }));
    expect((await Store.open(folder)).get("demo").operation.wanted.ports[0].address).toBe("0.0.0.0");
  });

  test("has its manifests applied already", async () => {
    expect(sourcesOf(record.spec, await readContent(record.spec)).digests.manifests).toBe(written.manifestsDigest);
  });

  test.each(storedJson("other-digests.json"))("gives the same marks for a cluster $cluster", (variant) => {
    const other = { ...record, ...variant.record, spec: { ...record.spec, ...variant.spec } };
    expect(currentMarks(other, "server")).toEqual(variant.server);
    expect(currentMarks(other, "agent")).toEqual(variant.agent);
    if (variant.balancer) expect(sha256(balancerTargets(other, addressOf))).toBe(variant.balancer);
  });
});

describe.each([
  { role: "server", node: "demo-server-1" },
  { role: "agent", node: "database" },
])("the release's $role", ({ role, node }) => {
  const marks = marksOf(node);

  test("is not due for a restart", () => {
    expect(marks).toMatchObject(currentMarks(record, role));
    expect(isOutdated(record, role, marks)).toBe(false);
  });

  test("has the files, the registries and the routes that it should", async () => {
    const { files, registries } = sourcesOf(record.spec, await readContent(record.spec)).digests;
    expect(marks.files).toBe(files[role]);
    expect(`${marks.registries} headers`).toBe(registries);
    expect(
      hasRoutes(
        marks.network,
        routeTable(record, (name) => ({ address: addressOf(name) })),
      ),
    ).toBe(true);
  });

  test("has a node.json that is read whole", () => {
    const text = storedText(`nodes/${node}/node.json`);
    expect(parseMetadata(node, text)).toMatchObject(JSON.parse(text));
  });
});

describe("the release's snapshots", () => {
  const { operation: _operation, seen: _seen, ...saved } = written;

  test.each([
    ["with no key", SNAPSHOTS.plain, []],
    ["with a passphrase", SNAPSHOTS.encrypted, [[PASSPHRASE_SECRET, "correct horse"]]],
    ["with an age key", SNAPSHOTS.encrypted, [[IDENTITY_SECRET, storedText("age-identity")]]],
  ])("give the record and etcd's database %s", async (_how, id, secrets) => {
    const { cluster, database } = await new SnapshotFolder(join(home, "snapshots")).open("demo", id, new Map(secrets));
    expect(cluster).toMatchObject(saved);
    expect(cluster.spec.ports.map(({ address }) => address)).toEqual(["0.0.0.0", "127.0.0.1"]);
    // bbolt's magic number.
    expect((await buffer(database())).toString("hex", 16, 20)).toBe("edda0ced");
  });
});

test("the release's note of a merge says which kubeconfig has the cluster", async () => {
  expect(await new Merges(home, "demo", {}).list()).toMatchObject([
    { path: `${ORIGIN}/kubeconfig`, clusterId: record.id },
  ]);
});

test("the release's bundle has a manifest that is read whole", async () => {
  const bundle = join(home, "bundle.tar");
  await writeArchive(bundle, [{ name: "manifest.json", content: storedText("bundle-manifest.json") }]);
  expect(await readBundleManifest(bundle)).toMatchObject(storedJson("bundle-manifest.json"));
});

test("the release's guest keeps its identity, its address and its host key", async () => {
  expect(await new Guest(join(FOLDER, "guest"), 1).record()).toMatchObject(storedJson("guest/guest.json"));
});
