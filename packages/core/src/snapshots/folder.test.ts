import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { IDENTITY_SECRET, PASSPHRASE_SECRET, problemOf } from "@quorate/sdk/internal";
import { generateX25519Identity, identityToRecipient } from "age-encryption";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { savedCluster } from "../store/record.fixture.ts";
import { fileOf } from "./archive.ts";
import { SnapshotFolder } from "./folder.ts";

const record = await savedCluster();
const data = randomBytes(150_000);
const database = Buffer.concat([data, createHash("sha256").update(data).digest()]);
const identity = await generateX25519Identity();
const recipients = [await identityToRecipient(identity)];

let root: string;
let folder: SnapshotFolder;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "quorate-test-"));
  folder = new SnapshotFolder(root);
  return () => rmSync(root, { recursive: true });
});

const about = { record, takenAt: "2026-01-05T03:00:00.000Z", reason: "request", revision: 7 };
const add = (more = {}) => folder.add({ ...about, database: fileOf(database), encryption: {}, ...more });
const open = (id, secrets = {}) => folder.open("demo", id, new Map(Object.entries(secrets)));
const dataOf = async (opened) => (await buffer((await opened).database())).equals(database);
const refusalOf = (opening) => opening.then(() => undefined, problemOf);

/** Unpacks the archive, changes one file, and packs it with new checksums, all with the usual tools. */
function repack(path, file, change) {
  const cwd = mkdtempSync(join(root, "unpacked-"));
  execFileSync("tar", ["xf", path], { cwd });
  writeFileSync(join(cwd, file), JSON.stringify(change(JSON.parse(readFileSync(join(cwd, file))))));
  const files = "manifest.json cluster.json etcd.db";
  execFileSync("sh", ["-c", `sha256sum ${files} > SHA256SUMS && tar cf "$0" ${files} SHA256SUMS`, path], { cwd });
}

test("returns the record and the database, also after tar has packed them again", async () => {
  const { id, path } = await add();
  const { operation: _operation, ...cluster } = record;
  expect(await open(id)).toMatchObject({ cluster, manifest: { revision: 7 } });
  repack(path, "manifest.json", (manifest) => manifest);
  expect(await dataOf(open(id))).toBe(true);
});

test("opens an encrypted one with either key, lists it with none, and says what it needs", async () => {
  const { id } = await add({ encryption: { recipients, passphrase: "open sesame" } });
  expect((await folder.list("demo")).snapshots).toMatchObject([{ id, revision: 7 }]);
  expect(await dataOf(open(id, { [IDENTITY_SECRET]: `${await generateX25519Identity()} ${identity}` }))).toBe(true);
  expect(await dataOf(open(id, { [PASSPHRASE_SECRET]: "open sesame" }))).toBe(true);
  expect(await refusalOf(open(id))).toMatchObject({ needs: [{ secret: PASSPHRASE_SECRET }] });
});

test("asks again after a wrong or mistyped key, and does not quote it", async () => {
  const { id } = await add({ encryption: { recipients } });
  for (const key of [await generateX25519Identity(), identity.slice(0, -1)]) {
    const problem = await refusalOf(open(id, { [IDENTITY_SECRET]: key }));
    expect(problem).toMatchObject({
      message: expect.stringContaining("does not open it"),
      needs: [{ secret: IDENTITY_SECRET }],
    });
    expect(JSON.stringify(problem)).not.toContain(key);
  }
});

test.each([
  ["plain", {}],
  ["encrypted", { recipients }],
])("finds any cut in a file that is %s, and any changed byte that matters", async (_kind, encryption) => {
  const { id, path } = await add({ encryption });
  const whole = readFileSync(path);
  const { cluster } = await open(id, { [IDENTITY_SECRET]: identity });
  const anywhere = fc.oneof(
    fc.nat(2000),
    fc.nat(whole.length - 1),
    fc.nat(3000).map((back) => whole.length - 1 - back),
  );
  const property = fc.asyncProperty(anywhere, async (at) => {
    writeFileSync(path, whole.subarray(0, at));
    expect(await refusalOf(open(id))).toMatchObject({ code: "snapshot-truncated", refused: true });
    writeFileSync(path, Buffer.from(whole).fill(whole[at] ^ 1, at, at + 1));
    await open(id, { [IDENTITY_SECRET]: identity }).then(
      // It was in tar's padding.
      async (opened) => expect([opened.cluster, await dataOf(opened)]).toEqual([cluster, true]),
      (error) => expect(problemOf(error).code).toMatch(/^snapshot-(damaged|foreign|truncated|too-new)$/),
    );
  });
  await fc.assert(property, { seed: 5, numRuns: 80 });
});

test.each([
  [Buffer.concat([Buffer.alloc(16), Buffer.from("edda0ced", "hex"), data]), "it is a bare etcd database"],
  [gzipSync(data), "it is compressed"],
  ["name: demo\n", "it is not a tar archive"],
])("says what a foreign file is (%#)", async (content, cause) => {
  const { id, path } = await add();
  writeFileSync(path, content);
  await expect(open(id)).rejects.toThrow(`${path} is not a snapshot of Quorate's: ${cause}`);
  expect(await folder.list("demo")).toMatchObject({ snapshots: [], unreadable: [{ code: "snapshot-foreign" }] });
});

test.each([
  ["manifest.json", { version: 2, files: "of another kind" }, "is too new: it has format 2"],
  ["manifest.json", { format: undefined }, "another kind of archive"],
  ["manifest.json", { cluster: "../demo" }, "`cluster` is missing or wrong"],
  ["cluster.json", { version: 2 }, "is too new: its record has format 2"],
  ["cluster.json", { id: "another" }, "`id` is missing or wrong"],
  ["cluster.json", { authorities: undefined }, "`authorities` is missing or wrong"],
  ["cluster.json", { nodes: [{ ...record.nodes[0], name: "../x" }] }, "`nodes[0].name` is missing or wrong"],
  ["cluster.json", { spec: { ...record.spec, api: { vip: "; reboot" } } }, "`spec.api.vip` is not valid"],
])("refuses a %s that was edited (%#)", async (file, change, message) => {
  const { id, path } = await add();
  repack(path, file, (json) => ({ ...json, ...change }));
  await expect(open(id)).rejects.toThrow(message);
});

test.each([
  ["plain", {}],
  ["encrypted", { recipients }],
])("keeps nothing when the stream breaks, or the data fails etcd's checksum (%s)", async (_kind, encryption) => {
  const content = (async function* () {
    yield data.subarray(0, 100_000);
    throw new Error("the stream broke");
  })();
  await expect(add({ encryption, database: { bytes: database.length, content } })).rejects.toThrow("the stream broke");
  await expect(add({ encryption, database: fileOf(data) })).rejects.toThrow("does not match etcd's own checksum");
  expect(readdirSync(join(root, "demo"))).toEqual([]);
});

test("clears what a killed daemon was writing", async () => {
  mkdirSync(join(root, "demo"));
  writeFileSync(join(root, "demo/half.tar.12345"), "half");
  folder = new SnapshotFolder(root);
  const { id } = await add();
  expect(readdirSync(join(root, "demo"))).toEqual([`${id}.tar`]);
});
