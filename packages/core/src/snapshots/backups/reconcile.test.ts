import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generateX25519Identity, identityToRecipient } from "age-encryption";
import { beforeEach, expect, test } from "vitest";
import { savedCluster } from "../../store/record.fixture.ts";
import { fileOf } from "../archive.ts";
import { SnapshotFolder } from "../folder.ts";
import { MountedFolder } from "./mounted-folder.ts";
import { reconcile } from "./reconcile.ts";

const recipients = [await identityToRecipient(await generateX25519Identity())];
const record = await savedCluster({ snapshots: { keep: 2, recipients } });
const database = Buffer.concat([Buffer.from("data"), createHash("sha256").update("data").digest()]);
const { signal } = new AbortController();

let root: string;
let mount: string;
let own: string;
let files: SnapshotFolder;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "quorate-test-"));
  mount = join(root, "mount");
  own = join(mount, "demo/id-of-demo");
  mkdirSync(mount);
  files = new SnapshotFolder(join(root, "state"));
  return () => rmSync(root, { recursive: true });
});

function take(day, reason = "schedule", of = record) {
  const takenAt = `2026-01-0${day}T03:00:00.000Z`;
  return files.add({ record: of, takenAt, reason, revision: day, database: fileOf(database), encryption: {} });
}

async function pass(more = {}) {
  const copies = [];
  await reconcile({ record, files, to: new MountedFolder(mount), copied: (at) => copies.push(at), ...more }, signal);
  return copies;
}

const days = (folder = own) => readdirSync(folder).flatMap((name) => name.match(/^2026010(\d).*\.tar$/)?.[1] ?? []);
const emptyStateFolder = () => rmSync(join(root, "state"), { recursive: true });

test("copies each snapshot once, with a checksum that sha256sum accepts", async () => {
  const { id } = await take(1);
  expect(await pass()).toEqual([join(own, `${id}.tar`)]);
  expect(await pass()).toEqual([]);
  execFileSync("sha256sum", ["--check", "--strict", `${id}.tar.sha256`], { cwd: own });
});

test("keeps the newest scheduled copies and every requested one, whatever the state folder has", async () => {
  await Promise.all([take(1, "request"), take(2), take(3)]);
  await pass();
  emptyStateFolder();
  await pass();
  expect(days()).toEqual(["1", "2", "3"]);
  await take(4);
  await pass();
  expect(days()).toEqual(["1", "3", "4"]);
  expect(readdirSync(own)).toHaveLength(6);
});

test("neither copies nor removes what is another cluster's, or not Quorate's", async () => {
  const namesake = { ...record, id: "earlier" };
  await Promise.all([take(1, "schedule", namesake), take(2, "schedule", namesake)]);
  await pass({ record: namesake });
  await Promise.all([take(3), take(4)]);
  mkdirSync(join(own, "kept"), { recursive: true });
  const theirs = ["notes.tar", "kept/20250101T030000Z-schedule-0000.tar"].map((name) => join(own, name));
  for (const path of theirs) writeFileSync(path, "");
  await pass();
  expect([days(), days(join(mount, "demo/earlier"))]).toEqual([
    ["3", "4"],
    ["1", "2"],
  ]);
  expect(theirs.filter(existsSync)).toEqual(theirs);
});

test("removes a copy that reads back wrong, and no older one in its place", async () => {
  await Promise.all([take(1), take(2)]);
  await pass();
  emptyStateFolder();
  await take(3);
  const to = Object.assign(new MountedFolder(mount), { read: () => [Buffer.from("other bytes")] });
  await expect(pass({ to })).rejects.toMatchObject({ problem: { code: "backup-damaged" } });
  expect(days()).toEqual(["1", "2"]);
});

test("makes a copy again that a crash left unchecked, and counts none such as a backup", async () => {
  await Promise.all([take(1), take(2)]);
  await pass();
  emptyStateFolder();
  const { id } = await take(3, "request");
  for (const name of [`${id}.tar`, `${id}.tar.12345`, "20260104T030000Z-schedule-0000.tar"])
    writeFileSync(join(own, name), "half");
  expect(await pass()).toEqual([join(own, `${id}.tar`)]);
  expect([days(), readdirSync(own).length]).toEqual([["1", "2", "3"], 6]);
});

test("copies the others past a damaged snapshot, and says how to remove it", async () => {
  const [, { id, path }] = await Promise.all([take(1), take(2)]);
  writeFileSync(path, readFileSync(path, "latin1").replace("PRIVATE", "private"), "latin1");
  await expect(pass()).rejects.toMatchObject({ problem: { hint: expect.stringContaining(`remove demo ${id}`) } });
  expect(days()).toEqual(["1"]);
});

test("copies nothing in clear, even for a stored spec that has no recipients", async () => {
  await take(1);
  const without = { ...record, spec: { ...record.spec, snapshots: {} } };
  await expect(pass({ record: without })).rejects.toMatchObject({ problem: { code: "needs-encryption" } });
  expect(readdirSync(mount)).toEqual([]);
});

test("writes nothing into an empty mount point, unless the user has made the cluster's folder there", async () => {
  await take(1);
  const to = new MountedFolder(mount, [root]);
  await expect(pass({ to })).rejects.toMatchObject({ problem: { code: "not-mounted" } });
  expect(readdirSync(mount)).toEqual([]);
  mkdirSync(join(mount, "demo"));
  expect(await pass({ to })).toHaveLength(1);
});
