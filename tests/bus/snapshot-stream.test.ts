import { mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { generateX25519Identity, identityToRecipient } from "age-encryption";
import { expect, onTestFinished, test } from "vitest";
import { SnapshotFolder } from "../../packages/core/src/snapshots/folder.ts";
import { EtcdCluster } from "../support/etcd-cluster.ts";
import { describeWith } from "../support/needs.ts";
import { userOnSmallDisk } from "../support/small-disk.ts";

describeWith(["nats-server", "etcd", "a mount namespace"], "when the daemon's disk is full", () => {
  test("a snapshot goes straight to another disk, and opens as any other does", async () => {
    const { user, disk, outside, fill } = await userOnSmallDisk(8);
    const etcd = await EtcdCluster.start(user, 1);
    onTestFinished(() => etcd.stop());
    await etcd.fill(2);
    const revision = await etcd.put("greeting", "a value to look for");
    await etcd.lendTo(user);
    await user.quorate("daemon", "start");
    const folder = join(user.folder, "backups/demo");
    mkdirSync(folder, { recursive: true });
    fill();

    expect((await user.try(["snapshot", "save"])).stderr).toContain("`quorate snapshot save demo --output FILE`");
    const plain = await user.json("snapshot", "save", "--output", folder, "--plain");
    const identity = await generateX25519Identity();
    const recipient = await identityToRecipient(identity);
    const locked = await user.json(
      "snapshot",
      "save",
      "--recipient",
      recipient,
      "--output",
      join(folder, "locked.tar"),
    );

    expect(readdirSync(folder).sort()).toEqual([`${plain.snapshot.id}.tar`, "locked.tar"]);
    expect(statSync(plain.output).mode & 0o777).toBe(0o600);
    const copies = new SnapshotFolder(join(user.folder, "backups"));
    for (const [id, { snapshot, output }] of [
      [plain.snapshot.id, plain],
      ["locked", locked],
    ]) {
      expect(await copies.get("demo", id)).toEqual({ ...snapshot, id, path: output, revision });
      const { database } = await copies.open("demo", id, new Map([["QUORATE_SNAPSHOT_IDENTITY", identity]]));
      expect((await buffer(database())).includes("a value to look for")).toBe(true);
    }
    expect(locked.snapshot.encryption).toEqual(["recipients"]);

    const { status, stderr } = await user.try(["snapshot", "save", "--output", join(disk, "copy.tar"), "--plain"]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("copy.tar: the disk is full")]);
    expect(readdirSync(outside(disk)).sort()).toEqual(["filler", "home"]);
  });
});
