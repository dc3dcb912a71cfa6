import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Bucket } from "../../packages/core/src/snapshots/backups/bucket.ts";
import { eventually } from "../support/cluster.ts";
import { EtcdCluster } from "../support/etcd-cluster.ts";
import { describeWith } from "../support/needs.ts";
import { Seaweed } from "../support/seaweed.ts";
import { databaseIn, newKey } from "../support/snapshots.ts";
import { ON_DENO, userForSuite, userForTest } from "../support/user.ts";

const { identity, recipient } = await newKey();
const KEY = { QUORATE_SNAPSHOT_IDENTITY: identity };
const OWN = "prod/demo/id-of-demo/";
const { signal } = new AbortController();

describeWith(["nats-server", "etcd", "SeaweedFS"], "backups of a real etcd", () => {
  const user = userForSuite({ deletes: false });
  const folder = join(user.folder, "mounted");
  let etcd: EtcdCluster;
  let s3: Seaweed;
  let snapshots: object;
  let inClear: { id: string; path: string };

  const problems = async () => (await user.json("status", "demo")).problems.filter((each) => /^backups/.test(each));
  const fetched = async (id) => user.write("fetched.tar", await s3.send("GET", `/${OWN}${id}.tar`));

  beforeAll(async () => {
    const starting = Seaweed.start(user.folder).then((started) => (s3 = started));
    etcd = await EtcdCluster.start(user, 1);
    await etcd.put("greeting", "a value to look for");
    await etcd.lendTo(user);
    inClear = (await user.json("snapshot", "save")).snapshot;
    await starting;
    const credentialsFile = user.write("s3.env", s3.credentials);
    snapshots = { every: "never", recipients: [recipient], s3: { ...s3.address, prefix: "prod", credentialsFile } };
    mkdirSync(join(folder, "demo"), { recursive: true });
    await user.quorate("daemon", "stop");
    const spec = { ...etcd.record.spec, snapshots: { ...snapshots, folder } };
    user.write("home/clusters/demo.json", JSON.stringify({ ...etcd.record, spec }));
  });
  afterAll(() => Promise.all([etcd?.stop(), s3?.stop()]));

  test.each([
    ["a wrong secret", { AWS_SECRET_ACCESS_KEY: "wrong" }, "backups", /SignatureDoesNotMatch/],
    ["an unknown key", { AWS_ACCESS_KEY_ID: "UNKNOWN" }, "backups", /InvalidAccessKeyId/],
    ["a bucket that does not exist", {}, "absent", /NoSuchBucket/],
  ])("%s is named as the cause", async (_what, wrong, bucket, message) => {
    const to = new Bucket({ ...s3.address, bucket }, { ...s3.accessKey, ...wrong });
    await expect(to.list("", signal)).rejects.toThrow(message);
  });

  test("`apply` refuses a destination that has no recipients, folder or access key", async () => {
    for (const [more, message] of [
      [{ recipients: [] }, /needs `snapshots.recipients`.*age-keygen/s],
      [{ folder: "absent" }, /absent: there is no such file or folder/],
      [{ s3: { ...snapshots.s3, credentialsFile: user.write("empty.env", "") } }, /has no AWS_ACCESS_KEY_ID/],
    ]) {
      const file = user.write("cluster.yaml", { name: "demo", snapshots: more });
      expect(await user.try(["apply", "-f", file])).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(message),
      });
    }
  });

  test("`save` returns once the bucket and the folder have it, and an older one in clear arrives encrypted", async () => {
    const { snapshot, backups } = await user.json("snapshot", "save");
    expect(backups).toEqual([{ location: `s3://backups/${OWN}` }, { location: `${folder}/demo/id-of-demo/` }]);
    const names = [inClear, snapshot].flatMap(({ id }) => [`${id}.tar`, `${id}.tar.sha256`]);
    expect(await s3.keys("prod/")).toEqual(names.map((name) => OWN + name).sort());
    for (const { id, path } of [inClear, snapshot])
      for (const copy of [await fetched(id), join(backups[1].location, `${id}.tar`)]) {
        expect(/a value to look for|PRIVATE KEY/.test(readFileSync(copy, "latin1"))).toBe(false);
        expect(await databaseIn(copy, KEY)).toBe(await databaseIn(path, KEY));
      }
    expect(await problems()).toEqual([]);
    const { snapshot: downloaded } = await user.json("snapshot", "download", inClear.id, "copy.tar");
    expect(downloaded.encryption).toEqual(["recipients"]);
  });

  test("an outage loses no snapshot, is a problem, and is made up for by the next daemon", async () => {
    s3.setDown(true);
    rmSync(folder, { recursive: true });
    const { status, stdout, stderr } = await user.try(["snapshot", "save", "--json"]);
    const { snapshot } = JSON.parse(stdout);
    expect([status, stderr]).toEqual([0, expect.stringContaining(`Cannot reach ${s3.address.endpoint}`)]);
    await user.quorate("daemon", "stop");
    expect(await problems()).toEqual([expect.stringMatching(/s3:.* fail: Cannot reach .*mounted: there is no such/)]);
    expect(existsSync(folder)).toBe(false);

    s3.setDown(false);
    mkdirSync(join(folder, "demo"), { recursive: true });
    await eventually(async () => expect(await problems()).toEqual([]));
    expect(await databaseIn(await fetched(snapshot.id), KEY)).toBe(await databaseIn(snapshot.path, KEY));
    expect((await user.json("snapshot", "list", folder)).snapshots).toHaveLength(3);
    const types = (await user.json("events", "demo")).events.map(({ type }) => type);
    expect(types).toEqual(expect.arrayContaining(["backup.failed", "backup.saved"]));
  });

  test("one that no command waits for, as the schedule's, is copied too", async () => {
    const id = "20260105T030000Z-schedule-5e1f";
    linkSync(inClear.path, join(dirname(inClear.path), `${id}.tar`));
    await eventually(async () => expect(await s3.keys(OWN)).toContain(`${OWN}${id}.tar.sha256`), 30_000);
  });

  test("an empty state folder lists the bucket and fetches from it, and keeps no access key", async () => {
    const other = userForTest();
    const env = s3.variables;
    await s3.send("PUT", "/prod/cut.tar", readFileSync(inClear.path).subarray(0, 10_000));
    await s3.send("PUT", "/prod/other.tar", "not a snapshot");
    const listing = await other.try(["snapshot", "list", "s3://backups/prod"], { env });
    const url = `s3://backups/${OWN}${inClear.id}.tar`;
    expect(listing.stdout.match(/^demo .* recipients +s3:\S+$/gm)).toHaveLength(4);
    expect(listing.stdout).toContain(url);
    expect(listing.stderr).toMatch(/^Warning: s3:\/\/backups\/prod\/cut.tar is cut short[^\n]*\n$/);

    const restore = async (name, from, ...flags) =>
      (await other.try(["snapshot", "restore", name, from, "--dry-run", ...flags], { env })).stderr;
    expect(await restore("other", url)).toContain(`${url} is a snapshot of demo`);
    expect(await restore("demo", `${url}x`)).toContain("There is no object");
    // The file's `credentialsFile` was on the old machine.
    const lost = { ...snapshots, s3: { ...snapshots.s3, credentialsFile: "lost.env" } };
    const file = other.write("cluster.yaml", { name: "demo", snapshots: lost });
    expect(await restore("demo", url, "-f", file)).toContain("give its age private key");
    const [{ path }] = (await other.json("snapshot", "list", "demo")).snapshots;
    expect(await databaseIn(path, KEY)).toBe(await databaseIn(inClear.path));

    const texts = [...user.homeFiles().values(), ...other.homeFiles().values()];
    for (const secret of Object.values(s3.accessKey)) expect(texts.some((text) => text.includes(secret))).toBe(false);
  });

  test("a large object goes up in parts under any key, and an upload that breaks off leaves none", async () => {
    const to = new Bucket({ ...s3.address, prefix: "a b+c&d=é%41" }, s3.accessKey);
    const data = randomBytes(17_000_000);
    await to.write("x/(1).tar", [data.subarray(0, 100), data.subarray(100)], signal);
    expect(await to.list("x/", signal)).toEqual([{ key: "x/(1).tar", bytes: data.length }]);
    expect((await buffer(to.read("x/(1).tar", signal))).equals(data)).toBe(true);
    expect(await buffer(to.read("x/(1).tar", signal, 2))).toEqual(data.subarray(0, 2));

    const uploads = async () => String(await s3.send("GET", "?uploads")).match(/(?<=<Key>)[^<]*/g) ?? [];
    const plain = new Bucket(s3.address, s3.accessKey);
    const breaking = function* () {
      yield data;
      throw new Error("the disk failed");
    };
    await expect(plain.write("own/broken.tar", breaking(), signal)).rejects.toThrow("the disk failed");
    expect(await uploads()).toEqual([]);
    for (const key of ["own/killed.tar", "theirs/running.tar"]) await s3.send("POST", `/${key}?uploads`);
    await plain.sweep("own/", signal);
    expect(await uploads()).toEqual(["theirs/running.tar"]);
  });

  describeWith(["deno"], "on Deno", () => {
    test("one is copied and listed", async () => {
      const other = userForTest(ON_DENO);
      await etcd.lendTo(other, { snapshots: { ...snapshots, s3: { ...snapshots.s3, prefix: "deno" } } });
      const { snapshot } = await other.json("snapshot", "save");
      const { id, bytes } = snapshot;
      expect((await other.json("snapshot", "list", "s3://backups/deno/")).snapshots).toMatchObject([{ id, bytes }]);
    });
  });
});
