import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { describeWith } from "../support/needs.ts";
import { isAlive, lines, run, start } from "../support/run.ts";
import { BIN, ON_DENO, userForTest } from "../support/user.ts";

const RUNTIMES = { node: [process.execPath, BIN], deno: ON_DENO };
const logOf = (user) => lines(readFileSync(join(user.home, "daemon.log"), "utf8")).map((line) => JSON.parse(line));
const ends = (pid) => eventually(async () => expect(await isAlive(pid)).toBe(false), 10_000);

for (const [runtime, command] of Object.entries(RUNTIMES)) {
  describeWith(runtime === "deno" ? ["nats-server", "deno"] : ["nats-server"], `the daemon on ${runtime}`, () => {
    test("starts once when several commands need it at the same moment", async () => {
      const user = userForTest(command);
      const started = await Promise.all(Array.from({ length: 4 }, () => user.json("daemon", "start")));
      expect(new Set(started.map(({ pid }) => pid)).size).toBe(1);
      expect(started[0].runtime).toMatch(runtime);
      expect(logOf(user).filter(({ msg }) => msg === "ready")).toHaveLength(1);
      expect(statSync(user.home).mode & 0o777).toBe(0o700);
      const processes = lines(await run("ps", ["-ww", "-eo", "pid=,args="]));
      const daemons = processes.filter((line) => line.endsWith(`daemon.js ${user.home}`));
      expect(daemons.map((line) => Number.parseInt(line, 10))).toEqual([started[0].pid]);
    });

    test("restarts a nats-server that dies", async () => {
      const user = userForTest(command);
      const first = await user.json("daemon", "start");
      process.kill(first.nats.pid, "SIGKILL");
      expect((await user.json("list")).clusters).toEqual([]);
      const second = await user.json("daemon", "status");
      expect(second.pid).toBe(first.pid);
      expect(second.nats.pid).not.toBe(first.nats.pid);
    });

    test("leaves no nats-server when it is killed, and comes back at the same address", async () => {
      const user = userForTest(command);
      const { pid, nats } = await user.json("daemon", "start");
      const address = await user.quorate("daemon", "env");
      process.kill(pid, "SIGKILL");
      await ends(nats.pid);
      expect(await user.quorate("daemon", "env")).toBe(address);
    });

    test("stops cleanly, and its nats-server with it", async () => {
      const user = userForTest(command);
      const { pid, nats } = await user.json("daemon", "start");
      await user.quorate("daemon", "stop");
      expect([await isAlive(pid), await isAlive(nats.pid)]).toEqual([false, false]);
      expect(logOf(user).at(-1)).toMatchObject({ level: "info", msg: "stopped" });
      expect((await user.try(["daemon", "status"])).status).toBe(1);
    });

    test("runs in the foreground until SIGTERM, and only once", async () => {
      const user = userForTest(command);
      const { child, ended } = user.start(["daemon", "run"]);
      await eventually(async () => expect((await user.json("daemon", "status")).pid).toBe(child.pid), 30_000);
      expect((await user.try(["daemon", "run"])).status).toBe(2);
      child.kill("SIGTERM");
      const { status, stdout } = await ended;
      expect([status, JSON.parse(lines(stdout).at(-1)).msg]).toEqual([0, "stopped"]);
    });
  });
}

describeWith(["nats-server"], "a daemon that is older than the CLI", () => {
  /** Runs a copy of the package that says that it was built long ago. */
  async function olderDaemon(user, how) {
    const [checkout, copy] = [join(BIN, "../.."), join(user.folder, "older")];
    const { build } = await user.json("daemon", "start");
    await user.quorate("daemon", "stop");
    for (const part of ["bin", "dist", "package.json"])
      cpSync(join(checkout, part), join(copy, part), { recursive: true });
    symlinkSync(join(checkout, "node_modules"), join(copy, "node_modules"));
    for (const name of readdirSync(join(copy, "dist")).filter((each) => /\.c?js$/.test(each))) {
      const path = join(copy, "dist", name);
      writeFileSync(path, readFileSync(path, "utf8").replaceAll(String(build), "1"));
    }
    const { ended } = start(process.execPath, [join(copy, "bin/quorate.js"), "daemon", how], { env: user.env });
    if (how === "start") await ended;
    await eventually(async () => expect((await user.json("daemon", "status")).build).toBe(1), 30_000);
  }

  test.each([
    ["start", "Restarting the daemon", false],
    ["run", "Restart its service", true],
  ])("after `daemon %s` gets: %s", async (how, message, kept) => {
    const user = userForTest();
    await olderDaemon(user, how);
    expect(await user.try(["list"])).toMatchObject({ status: 0, stderr: expect.stringContaining(message) });
    expect((await user.json("daemon", "status")).build === 1).toBe(kept);
  });
});

describeWith(["nats-server"], "the daemon's home", () => {
  const withFile = (path, content) => {
    const user = userForTest();
    mkdirSync(join(user.home, "clusters"), { recursive: true });
    writeFileSync(join(user.home, path), content);
    return user;
  };

  test("may have a long path with spaces, quotes and a dollar sign", async () => {
    const user = userForTest();
    user.env.QUORATE_HOME = join(user.folder, `it's "$HOME" é`, "x".repeat(120));
    expect((await user.json("daemon", "start")).home).toBe(user.env.QUORATE_HOME);
  });

  test("keeps a record of a newer format untouched, and its name taken", async () => {
    const record = JSON.stringify({ version: 99, name: "future" });
    const user = withFile("clusters/future.json", record);
    for (const args of [
      ["create", "future"],
      ["delete", "future", "--yes"],
    ]) {
      expect(await user.try(args)).toMatchObject({ status: 2, stderr: expect.stringContaining("has format 99") });
    }
    expect((await user.json("list")).unreadable).toMatchObject([{ code: "state-too-new" }]);
    expect(readFileSync(join(user.home, "clusters/future.json"), "utf8")).toBe(record);
  });

  describe("with a config file that is at fault", () => {
    test.each([
      ["nats: {sever: /x}\n", /config.yaml: nats: unknown key "sever"/],
      ["nats: {server: /absent/nats-server}\n", /Cannot use \/absent\/nats-server as nats-server/],
    ])("%s is reported by the command that started the daemon", async (config, message) => {
      const { status, stderr } = await withFile("config.yaml", config).try(["list"]);
      expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
    });

    test("the daemon starts with all its drivers once that is corrected", async () => {
      const user = withFile("config.yaml", "nats: 3");
      expect((await user.try(["daemon", "start"])).status).toBe(1);
      user.write("home/config.yaml", "");
      expect((await user.json("driver", "list")).drivers.map(({ state }) => state)).toEqual([
        "ready",
        "ready",
        "ready",
      ]);
    });

    test("a nats-server that cannot start is reported in its own words", async () => {
      const user = withFile("config.yaml", "");
      const server = user.write(
        "broken",
        '#!/bin/sh\n[ "$1" = --version ] && echo v2.15.3 && exit\necho "[FTL] no room" >&2; exit 1\n',
      );
      chmodSync(server, 0o755);
      writeFileSync(join(user.home, "config.yaml"), JSON.stringify({ nats: { server } }));
      expect(await user.try(["list"])).toMatchObject({ status: 1, stderr: expect.stringContaining("no room") });
    });
  });
});
