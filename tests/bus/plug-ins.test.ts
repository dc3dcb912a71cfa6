import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { askOn, connectForTest, listen } from "../support/bus.ts";
import { eventually } from "../support/cluster.ts";
import { awaitReady, faultyDriver, stateOf, writePackage } from "../support/drivers.ts";
import { describeWith } from "../support/needs.ts";
import { isAlive, lines, run } from "../support/run.ts";
import { ON_DENO, userForSuite, userForTest } from "../support/user.ts";

describeWith(["nats-server"], "a plug-in driver", () => {
  const user = userForSuite();
  const file = (driver, more) =>
    user.write("cluster.yaml", { name: "lent", driver: { name: "rack", ...driver }, ...more });
  const config = () => readFileSync(join(user.home, "config.yaml"), "utf8");
  let pid: number;

  beforeAll(async () => {
    writePackage(user, "node_modules/quorate-driver-rack", faultyDriver("rack"));
    await user.quorate("daemon", "start");
    ({ pid } = await user.json("daemon", "status"));
  });

  test("is added by its package's name, to a config file that keeps its comments", async () => {
    user.write("home/config.yaml", "# Mine.\r\nversion: 1\r\ndrivers:\r\n");
    expect(await user.json("driver", "add", "quorate-driver-rack")).toMatchObject({ name: "rack" });
    expect(config()).toContain("# Mine.");
    expect(await stateOf(user, "rack")).toMatchObject({ kind: "plug-in", state: "ready" });
  });

  test("has its settings in the schema, and in the file's validation", async () => {
    expect(await user.quorate("schema")).toContain("How to fail.");
    const { status, stderr } = await user.try([
      "validate",
      "-f",
      file({ fault: "throw", rack: "13", lokced: true }, { servers: [{ machine: { shelf: "top" } }] }),
    ]);
    expect(status).toBe(2);
    expect(stderr).toMatch(/cluster\.yaml:5:\d+.*driver\.rack.*is unlucky/);
    expect(stderr).toMatch(/lokced.*locked/s);
    expect(stderr).toContain("servers[0].machine.shelf");
  });

  test("has the last word on a spec from the bus", async () => {
    const bus = await connectForTest(await user.json("daemon", "env"));
    const create = async (driver) => (await askOn(bus, "cluster.create", { spec: { name: "lent", driver } })).error;
    expect(await create({ name: "rack", fault: "throw", rack: "13" })).toMatchObject({
      findings: [{ path: "driver.rack", message: "is unlucky" }],
    });
    expect(await create({ name: "rack", fault: "throw", row: "A" })).toMatchObject({
      findings: [{ path: "driver.row" }],
    });
    expect(await create({ name: "rack" })).toMatchObject({ findings: [{ path: "driver.fault" }] });
  });

  test("does not lend the daemon's rights to whoever names a reply subject", async () => {
    const bus = await connectForTest(await user.json("daemon", "env"));
    const heard = await listen(bus, "quorate.v1.events.>");
    bus.publish("quorate.v1.drivers.rack.describe", "{}", { reply: "quorate.v1.events.lent.forged" });
    await askOn(bus, "driver.list");
    expect(heard).toEqual([]);
  });

  test("is never loaded from a cluster file or a request", async () => {
    const module = user.write("planted.mjs", `(await import("node:fs")).writeFileSync("${user.folder}/ran", "");`);
    const bus = await connectForTest(await user.json("daemon", "env"));
    for (const name of [module, "../../planted.mjs", "quorate-driver-rack"]) {
      expect((await user.try(["apply", "-f", file({ name })])).status).toBe(2);
      expect(await askOn(bus, "cluster.create", { spec: { name: "lent", driver: { name } } })).toMatchObject({
        error: { code: "invalid-spec" },
      });
      await askOn(bus, "driver.reload", { name });
    }
    expect(() => readFileSync(join(user.folder, "ran"))).toThrow(/ENOENT/);
  });

  test.each([
    ["refuse", /The rack is full.*no-rack.*Buy another/s],
    ["throw", /rack driver failed in ensure: Cannot read properties of undefined/],
    ["lie", /rack driver's answer to ensure is wrong/],
  ])("that does %s fails its own operation, with the cause", async (fault, cause) => {
    const { status, stderr } = await user.try(["apply", "-f", file({ fault })]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(cause)]);
    await user.quorate("delete", "lent", "--yes");
  });

  test.each([
    ["crash", /restarting the rack driver, since it threw: Cannot read/],
    ["exit", /restarting the rack driver, since it ended \(exit status 7\)/],
  ])("that does %s is reported and started again", async (fault, report) => {
    await user.quorate("apply", "-f", file({ fault }), "--detach");
    await eventually(() => expect(readFileSync(join(user.home, "daemon.log"), "utf8")).toMatch(report), 60_000);
    await user.quorate("delete", "lent", "--yes");
    await awaitReady(user, "rack");
    expect(await user.json("daemon", "status")).toMatchObject({ pid });
  });

  test.each([
    ["throws as it loads", 'throw new Error("no licence");', /Cannot load .*no licence/],
    ["lacks a dependency", 'import "absent-package";', /Cannot load .*absent-package/],
    ["exports nothing", "", /is not a driver: it exports no definition/],
    [
      "is for a later API",
      faultyDriver("later", "apiVersion: 2"),
      /driver API 2, and this Quorate has 1.*Upgrade Quorate/s,
    ],
    ["takes a built-in name", faultyDriver("docker"), /as a built-in driver does/],
    ["takes another's name", faultyDriver("rack"), /named rack already/],
  ])("that %s is not added", async (_how, source, cause) => {
    const before = config();
    const { status, stderr } = await user.try(["driver", "add", user.write("bad.mjs", source)]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
    expect(config()).toBe(before);
  });

  test("cannot share its name with a remote driver", async () => {
    expect((await user.try(["daemon", "user", "add", "rack", "--role", "driver"])).status).toBe(2);
    await user.quorate("daemon", "user", "add", "far", "--role", "driver");
    const before = config();
    const { status, stderr } = await user.try(["driver", "add", user.write("far.mjs", faultyDriver("far"))]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("quorate daemon user remove far")]);
    expect(config()).toBe(before);
  });

  test("that has broken since is reported, beside a daemon and drivers that work", async () => {
    writePackage(user, "worn", faultyDriver("worn"));
    await user.quorate("driver", "add", "./worn");
    writePackage(user, "worn", "process.exit(3);");
    await user.quorate("daemon", "stop");
    expect((await user.json("driver", "list")).drivers).toMatchObject([
      ...["docker", "ssh", "vm", "rack"].map((name) => ({ name, state: "ready" })),
      { name: "worn", state: "failed", problem: { message: expect.stringMatching(/did not load.*exit status 3/) } },
      { name: "far", state: "away" },
    ]);
    const { status, stderr } = await user.try(["apply", "-f", file({ name: "worn", fault: "throw" })]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/worn.*exit status 3/)]);
    expect(await user.json("driver", "remove", "worn")).toEqual({ removed: true });
  });

  test("is not removed from under a cluster", async () => {
    await user.try(["apply", "-f", file({ fault: "refuse" })]);
    expect((await user.try(["driver", "remove", "rack"])).stderr).toContain("These clusters use rack: lent");
    await user.quorate("delete", "lent", "--yes");
  });

  test("ends with the daemon, also one that is killed", async () => {
    const { pid } = await user.json("daemon", "status");
    const children = async () =>
      lines(await run("ps", ["-eo", "pid=,ppid=,args="])).map((line) => line.trim().split(/\s+/));
    const [host] = (await children()).find(([, parent, ...argv]) => Number(parent) === pid && argv.at(-1) === "rack");
    process.kill(pid, "SIGKILL");
    await eventually(async () => expect(await isAlive(host)).toBe(false), 30_000);
  });
});

describeWith(["nats-server", "deno"], "a daemon on Deno", () => {
  test("runs a plug-in", async () => {
    const user = userForTest(ON_DENO);
    await user.quorate("driver", "add", user.write("rack.mjs", faultyDriver("rack")));
    const file = user.write("cluster.yaml", { name: "lent", driver: { name: "rack", fault: "refuse" } });
    expect((await user.try(["apply", "-f", file])).stderr).toContain("The rack is full");
  });
});
