import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { savedCluster } from "../../packages/core/src/store/record.fixture.ts";
import { withoutEngine } from "../support/bus.ts";
import { EtcdCluster } from "../support/etcd-cluster.ts";
import { describeWith } from "../support/needs.ts";
import { userOnSmallDisk } from "../support/small-disk.ts";
import { userForTest } from "../support/user.ts";

const PAGE = 4096;
const DAMAGE = {
  truncated: (bytes) => bytes.subarray(0, bytes.length / 2),
  emptied: () => "",
  "of the wrong shape": () => '{"version": 1, "users": 3, "operations": [{}], "newest": null}',
};

async function withRecords(user, ...names) {
  mkdirSync(join(user.home, "clusters"), { recursive: true });
  for (const name of names)
    writeFileSync(join(user.home, `clusters/${name}.json`), JSON.stringify(await savedCluster({ name })));
  return withoutEngine(user);
}

const failsWith = (ended, ...parts) => {
  expect(ended.status).not.toBe(0);
  for (const part of parts) expect(ended.stderr).toContain(part);
};

/** With no engine, a create is refused after it has made an operation and events. */
async function expectEventsKept(user, name) {
  const { operation } = JSON.parse((await user.try(["create", name, "--json"])).stdout);
  const events = async () => (await user.try(["events", name, "--json"])).stdout;
  await expect.poll(events, { timeout: 60_000 }).toMatch(new RegExp(`${operation.id}.*operation\\.ended`, "s"));
}

describeWith(["nats-server"], "a damaged home", () => {
  test("a damaged record is named with its cause and the way back, stays as it is, and harms no other", async () => {
    const user = await withRecords(userForTest(), "sound", "cut", "empty", "shape");
    const pathOf = (name) => join(user.home, `clusters/${name}.json`);
    const damaged = {
      cut: [DAMAGE.truncated(readFileSync(pathOf("cut"))).toString(), "it is not JSON"],
      empty: ["", "it is empty"],
      shape: [
        JSON.stringify({ ...JSON.parse(readFileSync(pathOf("shape"))), nodes: {} }),
        "`nodes` is missing or wrong",
      ],
    };
    for (const [name, [content]] of Object.entries(damaged)) writeFileSync(pathOf(name), content);

    const { clusters, unreadable } = await user.json("list");
    expect(clusters.map(({ name }) => name)).toEqual(["sound"]);
    expect(unreadable.map(({ message }) => message)).toEqual(
      Object.entries(damaged).map(([name, [, cause]]) => `Cannot read ${pathOf(name)}: ${cause}`),
    );
    for (const command of [["status"], ["create"], ["delete", "--yes"], ["snapshot", "save"]])
      failsWith(await user.try([...command, "cut"]), pathOf("cut"), "quorate snapshot list cut", "snapshot restore");
    expect(await user.quorate("kubeconfig", "sound")).toContain("quorate-sound");
    for (const [name, [content]] of Object.entries(damaged)) expect(readFileSync(pathOf(name), "utf8")).toBe(content);
    rmSync(join(user.home, "clusters"), { recursive: true });
  });

  test.each(Object.keys(DAMAGE))(
    "with every other file of the daemon's %s, it starts and says what it lost",
    async (how) => {
      const user = await withRecords(userForTest(), "sound");
      await user.quorate("daemon", "user", "add", "watcher", "--role", "viewer");
      await user.quorate("kubeconfig", "sound", "--merge");
      await expectEventsKept(user, "first");
      await user.quorate("daemon", "stop");
      const files = [...user.homeFiles().keys()].filter((path) => !/clusters\/|config.yaml$/.test(path));
      for (const path of files) writeFileSync(path, DAMAGE[how](readFileSync(path)));

      const { status, stdout, stderr } = await user.try(["list"]);
      expect([status, stdout]).toEqual([0, expect.stringContaining("sound")]);
      for (const file of ["users.json", "operations.json", "events.json"]) {
        expect(stderr).toContain(`Cannot read ${join(user.home, file)}: `);
        expect(readdirSync(user.home).filter((name) => name.startsWith(`${file}.damaged`))).toHaveLength(1);
      }
      await expectEventsKept(user, "first");
      await user.quorate("kubeconfig", "sound", "--merge");
      await user.quorate("forget", "sound", "--yes");
      expect(await user.quorate("daemon", "logs")).toContain("ready");
    },
  );
});

describeWith(["nats-server", "a mount namespace"], "a full disk", () => {
  test("fails a write with the path and the fix, harms no file, and all works again once there is room", async () => {
    const { user, disk, outside, fill, free } = await userOnSmallDisk(8);
    await withRecords(user, "demo");
    const kubeconfig = join(disk, "kubeconfig");
    user.env.KUBECONFIG = kubeconfig;
    writeFileSync(outside(kubeconfig), `kind: Config\n# ${"mine ".repeat(PAGE)}\n`);
    await expectEventsKept(user, "first");
    const precious = () =>
      [join(user.home, "clusters/demo.json"), outside(kubeconfig)].map((path) => readFileSync(path, "utf8"));
    const before = precious();

    // With a little room, a write is cut short and reports no error.
    for (const left of [PAGE, 0]) {
      fill(left);
      failsWith(await user.try(["kubeconfig", "demo", "--merge"]), `${kubeconfig}: the disk is full`);
      failsWith(await user.try(["start", "demo"]), "clusters/demo.json: the disk is full", "Free some space");
      expect(precious()).toEqual(before);
    }
    failsWith(await user.try(["create", "second"]), "clusters/second.json: the disk is full");
    expect(readdirSync(join(user.home, "clusters"))).toEqual(["demo.json"]);
    expect(await user.quorate("kubeconfig", "demo")).toContain("quorate-demo");

    free();
    await expectEventsKept(user, "second");
    await user.quorate("forget", "demo", "--yes");
    await user.quorate("daemon", "stop");
    const { entries } = await user.json("history", "demo");
    expect(entries.filter(({ action }) => action === "cluster.kubeconfig")).toHaveLength(3);
  });

  test("lets the daemon start on its reserve, and is named once that is gone too", async () => {
    const { user, fill, free } = await userOnSmallDisk(8);
    await withRecords(user, "demo");
    await user.quorate("daemon", "start");
    await user.quorate("daemon", "stop");
    fill();
    expect(await user.quorate("kubeconfig", "demo")).toContain("quorate-demo");

    await user.quorate("daemon", "stop");
    rmSync(join(user.home, "daemon.log"));
    fill();
    failsWith(await user.try(["list"]), user.env.QUORATE_HOME, "the disk is full", "Free some space");
    free();
    await user.quorate("forget", "demo", "--yes");
  });

  describeWith(["etcd"], "during a snapshot", () => {
    test("keeps the earlier ones, and leaves no part of a file", async () => {
      const { user, disk, outside, fill } = await userOnSmallDisk(24);
      const etcd = await EtcdCluster.start(user, 1);
      onTestFinished(() => etcd.stop());
      await etcd.fill(2);
      await etcd.lendTo(user);
      const { snapshot } = await user.json("snapshot", "save", "demo");
      const copy = join(disk, "copy.tar");
      writeFileSync(outside(copy), "an earlier copy");

      fill(2 ** 20);
      failsWith(await user.try(["snapshot", "save", "demo"]), "snapshots/demo/", "MiB free", "Free some space");
      failsWith(
        await user.try(["snapshot", "download", "demo", snapshot.id, copy, "--plain"]),
        `${copy}: the disk is full`,
      );
      expect(readdirSync(join(user.home, "snapshots/demo"))).toEqual([`${snapshot.id}.tar`]);
      expect(readdirSync(outside(disk)).sort()).toEqual(["copy.tar", "filler", "home"]);
      expect(readFileSync(outside(copy), "utf8")).toBe("an earlier copy");
    });
  });
});
