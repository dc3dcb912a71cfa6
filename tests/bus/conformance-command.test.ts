import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECK_IDS } from "@quorate/sdk/conformance";
import { describe, expect, test } from "vitest";
import { failuresIn, only, starterForSuite } from "../support/example.ts";
import { userForSuite } from "../support/user.ts";

const user = userForSuite();
const faulty = starterForSuite(user);

/** Starts `driver test` with a temporary folder of its own, which is where the starter's machines go. */
function startWith(faults, args, env = {}) {
  const temporary = join(user.folder, crypto.randomUUID());
  mkdirSync(temporary);
  const input = JSON.stringify({ driver: { faults } });
  const { child, ended } = user.start(["driver", "test", faulty, "-f", "-", "--json", ...args], {
    input,
    env: { ...env, TMPDIR: temporary },
  });
  const machines = () => readdirSync(temporary, { recursive: true }).filter((path) => /conformance-\w+-\d$/.test(path));
  return { child, machines, ended: ended.then((end) => ({ ...end, ...JSON.parse(end.stdout), left: machines() })) };
}

describe.concurrent("driver test", () => {
  test("passes a sound driver in a package's folder, and then by the name that it was added under", async () => {
    const { driver, checks } = await user.json("driver", "test", "starter", ...only("argv"));
    expect([driver, checks.map(({ id }) => id), failuresIn(checks)]).toEqual(["starter", CHECK_IDS, {}]);
    await user.quorate("driver", "add", "starter");
    const { stdout } = await user.try(["driver", "test", "starter", ...only("argv")], { cwd: user.home });
    expect(stdout).toBe(`Checks of the starter driver: 1 passed, ${CHECK_IDS.length - 1} skipped.\n`);
  });

  test("fails a faulty one with the check and its reason, and releases the machines", async () => {
    const { status, stderr, error, checks, left } = await startWith(["gives 1 for any failure"], only("exit-codes"))
      .ended;
    expect([status, error.code, left]).toEqual([1, "contract-broken", []]);
    expect(failuresIn(checks)).toEqual({ "exit-codes": "A command that exits with 42 gives 1" });
    expect(stderr).toMatch(/FAILED +exit-codes: .*\n +A command that exits with 42 gives 1\n/);
  });

  test("gives the driver its own variables as secrets, in a fresh process too, and prints none", async () => {
    const attempt = (env) => startWith(["wants a token"], only("fresh-process"), env).ended;
    const [without, given] = await Promise.all([attempt(), attempt({ QUORATE_STARTER__TOKEN: "sesame" })]);
    expect([without.status, given.status]).toEqual([1, 0]);
    expect(without.stderr).toContain("It takes a token");
    expect(given.stdout + given.stderr).not.toContain("sesame");
  });

  test.for(["SIGINT", "SIGTERM"])("releases the machines on %s", async (signal) => {
    const { child, machines, ended } = startWith(["reads all input first"], only("streaming"));
    await expect.poll(machines, { timeout: 60_000 }).toHaveLength(2);
    child.kill(signal);
    expect(await ended).toMatchObject({ status: 130, error: { code: "interrupted" }, left: [] });
  });

  test("releases the machines when the driver throws outside a call", async () => {
    const { status, error, left } = await startWith(["throws from a timer"], only("argv")).ended;
    expect([status, error.message, left]).toEqual([1, expect.stringContaining("Nobody catches this"), []]);
  });

  test("says where the machines are that it cannot release", async () => {
    const { status, error, left } = await startWith(["never releases"], only("ensure")).ended;
    expect([status, error.code, left.length]).toEqual([1, "release-failed", 2]);
    const [, id, folder] = error.hint.match(/id is (\S+), and the driver's folder is (.+)\.$/);
    expect(readdirSync(join(folder, id))).toHaveLength(2);
  });

  test.for([
    [["absent"], "", /No package named absent is installed/],
    [["starter", "--skip", "speed"], "", /There is no check "speed".*\n +The checks are: check, ensure/],
    [["starter", "-f", "-"], "driver: {serchPath: /bin}", /:1:10: driver.serchPath: unknown key\n.*`searchPath`/],
    [["ssh", "-f", "-"], "servers: [{machine: {host: 127.0.0.1}}]", /The checks take two hosts/],
  ])("refuses %j %s", async ([args, input, message]) => {
    const { status, stderr } = await user.try(["driver", "test", ...args], { input });
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

describe.concurrent("driver new", () => {
  test("leaves a folder that holds anything as it is", async () => {
    mkdirSync(join(user.folder, "taken"));
    const path = user.write("taken/README.md", "precious");
    const { status, stderr } = await user.try(["driver", "new", "taken"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("is not empty: it holds README.md")]);
    expect(readFileSync(path, "utf8")).toBe("precious");
  });

  test.for([
    [["docker"], /is that of a built-in driver/],
    [["quoted", "--name", 'a"b'], /The name .* must .*\n +Choose another with --name/],
  ])("refuses the name in %j", async ([args, message]) => {
    const { status, stderr } = await user.try(["driver", "new", ...args]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(existsSync(join(user.folder, args[0]))).toBe(false);
  });
});
