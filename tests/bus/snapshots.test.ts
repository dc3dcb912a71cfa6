import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { generateX25519Identity, identityToRecipient } from "age-encryption";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { resolveSnapshot } from "../../packages/cli/src/snapshot/resolve.ts";
import { EtcdClient } from "../../packages/core/src/clients/etcd/client.ts";
import { SnapshotFolder } from "../../packages/core/src/snapshots/folder.ts";
import { Snapshots } from "../../packages/core/src/snapshots/snapshots.ts";
import { Client, clientRoute, StreamEnd } from "../../packages/sdk/src/internal.ts";
import { eventually } from "../support/cluster.ts";
import { EtcdCluster } from "../support/etcd-cluster.ts";
import { describeWith } from "../support/needs.ts";
import { run } from "../support/run.ts";
import { databaseIn, newKey } from "../support/snapshots.ts";
import { ON_DENO, userForSuite, userForTest } from "../support/user.ts";

const PASSPHRASE = "correct horse battery staple";
const sumOf = (bytes) => createHash("sha256").update(bytes).digest();
const save = async (user, ...flags) => (await user.json("snapshot", "save", "demo", ...flags)).snapshot;
const listed = async (user) => (await user.json("snapshot", "list", "demo")).snapshots;

async function clientOf(user) {
  const { NATS_URL: url, NATS_USER, NATS_PASSWORD: password } = await user.json("daemon", "env");
  const client = await Client.connect({ url, user: NATS_USER, password });
  onTestFinished(() => client.close());
  return client;
}

describeWith(["nats-server", "etcd"], "snapshots of a real etcd", () => {
  const user = userForSuite({ deletes: false });
  let etcd: EtcdCluster;
  let revision: number;
  beforeAll(async () => {
    etcd = await EtcdCluster.start(user, 1);
    await etcd.fill(3);
    revision = await etcd.put("greeting", "a value to look for");
    await etcd.lendTo(user);
  });
  afterAll(() => etcd.stop());

  test("one is a private archive that tar and sha256sum read, with the record and etcd's own snapshot", async () => {
    const snapshot = await save(user, "--output", "copy.tar", "--plain");
    expect(snapshot).toMatchObject({ cluster: "demo", reason: "request", revision, encryption: [] });
    expect(await listed(user)).toEqual([snapshot]);
    const copy = join(user.folder, "copy.tar");
    expect(sumOf(readFileSync(copy))).toEqual(sumOf(readFileSync(snapshot.path)));
    expect([copy, snapshot.path].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);

    await run("sh", ["-c", "tar xf copy.tar && sha256sum --check --strict SHA256SUMS"], { cwd: user.folder });
    const { operation: _operation, ...cluster } = etcd.record;
    expect(JSON.parse(readFileSync(join(user.folder, "cluster.json")))).toEqual(cluster);
    const database = readFileSync(join(user.folder, "etcd.db"));
    expect(database.includes("a value to look for")).toBe(true);
    expect(database.subarray(-32)).toEqual(sumOf(database.subarray(0, -32)));
  });

  test("an encrypted one shows nothing, and its passphrase is kept nowhere", async () => {
    const recipient = await identityToRecipient(await generateX25519Identity());
    const args = ["snapshot", "save", "--recipient", recipient, "demo", "--encrypt", "--json"];
    const { stdout } = await user.try(args, { env: { QUORATE_SNAPSHOT_PASSPHRASE: PASSPHRASE } });
    const { path, encryption } = JSON.parse(stdout).snapshot;
    expect(encryption).toEqual(["recipients", "passphrase"]);
    expect(readFileSync(path, "latin1")).not.toMatch(/a value to look for|PRIVATE KEY|AGE-SECRET/);
    expect([...user.homeFiles()].filter(([, text]) => text.includes(PASSPHRASE)).map(([file]) => file)).toEqual([]);
  });

  test.each([
    [["--encrypt"], 2, /set QUORATE_SNAPSHOT_PASSPHRASE/],
    [["--recipient", `age1${"q".repeat(58)}`], 2, /checksum shows a mistake/],
    [["--output", "absent/copy.tar"], 1, /absent\/copy.tar: its folder does not exist/],
    [["--output", "clear.tar"], 2, /needs-encryption.*--recipient KEY.*--plain.*age-keygen/s],
    [["--output", "clear.tar", "--plain", "--encrypt"], 2, /cannot also be provided/],
    [["--output", "-"], 2, /Name a regular file or a folder/],
  ])("save %j is turned down, and leaves no file", async (flags, status, message) => {
    const before = readdirSync(join(user.home, "snapshots/demo"));
    const ended = await user.try(["snapshot", "save", "demo", ...flags]);
    expect(ended).toMatchObject({ status, stderr: expect.stringMatching(message) });
    expect(readdirSync(join(user.home, "snapshots/demo"))).toEqual(before);
  });

  test("one in clear leaves only encrypted, by the bus too, unless `plain` is asked for", async () => {
    const { id, path } = await save(user);
    const [client, copy] = [await clientOf(user), join(user.folder, "left/demo/copy.tar")];
    mkdirSync(dirname(copy), { recursive: true });
    const refused = { problem: { code: "needs-encryption", refused: true } };
    await expect(client.downloadSnapshot("demo", id, copy)).rejects.toMatchObject(refused);
    await expect(client.streamSnapshot({ name: "demo", recipients: [] }, copy)).rejects.toMatchObject(refused);
    expect(await user.try(["snapshot", "download", id, copy])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("add --plain"),
    });
    expect(readdirSync(dirname(copy))).toEqual([]);

    const { identity, recipient } = await newKey();
    const { snapshot } = await user.json("snapshot", "download", id, copy, "--recipient", recipient);
    expect(snapshot).toMatchObject({ encryption: ["recipients"], bytes: statSync(copy).size });
    expect(readFileSync(copy, "latin1")).not.toMatch(/a value to look for|PRIVATE KEY/);
    expect(await databaseIn(copy, { QUORATE_SNAPSHOT_IDENTITY: identity })).toEqual(await databaseIn(path));
  });

  test("a terminal is asked for a passphrase, and no key is added to one that is encrypted", async () => {
    const answers = ["A passphrase", "Repeat"].map((prompt) => [prompt, PASSPHRASE]);
    const shown = await user.onTerminal(["snapshot", "save", "--output", "asked.tar"], answers);
    expect(shown).not.toContain(PASSPHRASE);
    const copy = join(user.folder, "asked.tar");
    await expect(databaseIn(copy)).rejects.toMatchObject({ problem: { code: "needs-credentials" } });
    await databaseIn(copy, { QUORATE_SNAPSHOT_PASSPHRASE: PASSPHRASE });

    const [[{ id }], { recipient }] = [await listed(user), await newKey()];
    const { stderr } = await user.try(["snapshot", "download", id, "more.tar", "--recipient", recipient]);
    expect(stderr).toContain("is encrypted already");
  });

  test("a file goes to a daemon with an empty home once, and comes back the same", async () => {
    const { path, takenAt } = await save(user);
    const other = userForTest();
    const client = await clientOf(other);
    const id = await resolveSnapshot(client, "demo", path, {});
    const [uploaded] = await listed(other);
    expect(uploaded).toMatchObject({ id, takenAt, uploaded: true });
    const { ino } = statSync(uploaded.path);
    expect([await resolveSnapshot(client, "demo", path, {}), await resolveSnapshot(client, "demo", id, {})]).toEqual([
      id,
      id,
    ]);
    expect(statSync(uploaded.path).ino).toBe(ino);

    mkdirSync(join(other.folder, "copies"));
    await other.quorate("snapshot", "download", "demo", id, "copies", "--plain");
    expect(sumOf(readFileSync(join(other.folder, "copies", `${id}.tar`)))).toEqual(sumOf(readFileSync(path)));
  });

  test("a file that is unsound, or whose sender dies, is not kept", async () => {
    const whole = readFileSync((await save(user)).path);
    const client = await clientOf(user);
    const offer = (content) => resolveSnapshot(client, "other", user.write("bad.tar", content), {});
    await expect(offer(whole.subarray(0, 2_000_000))).rejects.toThrow(/bad.tar is cut short/);
    await expect(offer(whole)).rejects.toThrow(/bad.tar is a snapshot of demo/);
    await expect(offer("")).rejects.toThrow(/bad.tar is cut short: it is empty/);
    await expect(resolveSnapshot(client, "other", "absent.tar", {})).rejects.toThrow(/neither a regular file nor/);

    const stream = new StreamEnd(client.connection, clientRoute("dying", "client"), ["result"]);
    const announced = { bytes: whole.length, sha256: sumOf(whole).toString("hex") };
    await client.request("snapshot.upload", { name: "other", ...announced, stream: "dying" });
    await new Promise((resolve) => stream.writable("file").write(whole.subarray(0, 500_000), resolve));
    const files = async () => readdirSync(join(user.home, "snapshots/other"));
    await expect.poll(files, { timeout: 30_000 }).toHaveLength(1);
    stream.close();
    await expect.poll(files, { timeout: 30_000 }).toEqual([]);
  });

  test("a damaged one is named by list, refused by download, and removed only when that is confirmed", async () => {
    const { id, path } = await save(user);
    truncateSync(path, 100_000);
    const warning = expect.stringContaining(`${path} is cut short`);
    expect(await user.try(["snapshot", "list"])).toMatchObject({ status: 0, stderr: warning });
    expect(await user.try(["snapshot", "download", "demo", id, "x.tar"])).toMatchObject({ status: 2, stderr: warning });
    expect(await resolveSnapshot(await clientOf(user), "demo", id, {})).toBe(id);
    expect((await user.try(["snapshot", "remove", "demo", id])).status).toBe(2);
    await user.quorate("snapshot", "remove", "demo", id, "--yes");
    expect((await user.json("snapshot", "list")).unreadable).toEqual([]);
  });

  test("the schedule's are pruned as they are taken, and one that is cancelled midway leaves nothing", async () => {
    const record = { ...etcd.record, spec: { ...etcd.record.spec, snapshots: { keep: 2 } } };
    const snapshots = new Snapshots(
      new SnapshotFolder(join(user.folder, "direct")),
      { get: () => record },
      { secrets: { of: () => new Map() }, applied: { read: async () => undefined } },
    );
    const { link } = etcd.members[0];
    const take = (reason, signal = new AbortController().signal, through = link) => {
      const session = {
        record,
        timeoutScale: 1,
        machines: new Set(["m0"]),
        isRunning: () => true,
        etcd: () => new EtcdClient(through),
      };
      return snapshots.take(session, reason, { signal, progress: () => undefined });
    };
    const taken = [];
    for (const reason of ["request", "schedule", "schedule", "schedule"]) taken.push((await take(reason)).id);

    const cancel = new AbortController();
    const cancelling = {
      send: link.send.bind(link),
      async *stream(...request) {
        let bytes = 0;
        for await (const chunk of link.stream(...request)) {
          bytes += chunk.length;
          if (bytes > 1_000_000) cancel.abort(new Error("cancelled"));
          yield chunk;
        }
      },
    };
    await expect(take("schedule", cancel.signal, cancelling)).rejects.toThrow("cancelled");
    const kept = [taken[3], taken[2], taken[0]];
    expect((await snapshots.list("demo")).map(({ id }) => id)).toEqual(kept);
    expect(readdirSync(join(user.folder, "direct/demo"))).toHaveLength(kept.length);
    const database = await buffer(await (await snapshots.open("demo", kept[0])).database());
    expect(database.includes("a value to look for")).toBe(true);
  });

  test("a viewer may list them, and nothing else", async () => {
    const { env } = await user.json("daemon", "user", "add", "watcher", "--role", "viewer");
    const [{ id }] = await listed(user);
    const as = (...args) =>
      user.try(["snapshot", ...args], { env: { ...env, QUORATE_HOME: join(user.folder, "far") } });
    expect((await as("list")).stdout).toContain(id);
    for (const args of [
      ["save", "demo"],
      ["download", "demo", id, "x.tar"],
      ["remove", "demo", id, "--yes"],
    ])
      expect((await as(...args)).stderr).toContain("It takes the role admin");
  });

  test("delete keeps them, and says where", async () => {
    const before = await listed(user);
    expect((await user.try(["delete", "demo", "--yes"])).stderr).toContain(`keys in ${dirname(before[0].path)}.`);
    expect((await user.json("list")).clusters).toEqual([]);
    expect(await listed(user)).toEqual(before);
  });

  test("an external etcd is copied from an endpoint that answers, encrypted as the spec says", async () => {
    const other = userForTest();
    const recipients = [await identityToRecipient(await generateX25519Identity())];
    const external = { ...etcd.files, endpoints: ["https://127.0.0.1:1", etcd.members[0].url] };
    await etcd.lendTo(other, { etcd: { external }, snapshots: { recipients } });
    expect(await save(other)).toMatchObject({ revision, encryption: ["recipients"] });
  });

  describeWith(["deno"], "on Deno", () => {
    test("one is encrypted, downloaded and uploaded", async () => {
      const other = userForTest(ON_DENO);
      await etcd.lendTo(other);
      const recipient = await identityToRecipient(await generateX25519Identity());
      const { id, bytes } = await save(other, "--recipient", recipient, "--output", "copy.tar");
      await other.quorate("snapshot", "remove", "demo", id, "--yes");
      const uploaded = await (await clientOf(other)).uploadSnapshot("demo", join(other.folder, "copy.tar"));
      expect(uploaded).toMatchObject({ bytes, revision, uploaded: true, encryption: ["recipients"] });
    });
  });
});

describeWith(["nats-server", "etcd"], "a snapshot of an etcd in trouble", () => {
  test("is taken under a NOSPACE alarm and without quorum, and with no member the error names each", async () => {
    const user = userForTest();
    const etcd = await EtcdCluster.start(user, 3, "--quota-backend-bytes=3000000");
    onTestFinished(() => etcd.stop());
    await etcd.lendTo(user);
    await expect(etcd.fill(50)).rejects.toThrow(/database space exceeded/);
    const { revision } = await save(user);
    expect(revision).toBeGreaterThan(2);

    const [first, second, last] = etcd.members;
    await Promise.all([first.kill(), second.kill()]);
    await eventually(async () => expect((await etcd.call("maintenance/status", {}, last)).leader).toBeUndefined());
    expect(await save(user)).toMatchObject({ revision });

    await last.kill();
    const { status, stderr } = await user.try(["snapshot", "save", "demo"]);
    expect([status, stderr.match(/\bm\d(?=:)/g).sort()]).toEqual([1, ["m0", "m1", "m2"]]);
  });
});
