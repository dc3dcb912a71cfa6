import { expect, test } from "vitest";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { run } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

const PACKAGES = "the packages that `npm run test:e2e` installs";
const INSTALLED = [...CLUSTERS, PACKAGES];
const installs = process.env.QUORATE_INSTALLS;

async function expectCluster(command, runtime) {
  const user = userForTest(command);
  expect((await user.json("create", "test-installed")).cluster.phase).toBe("Ready");
  await user.kubectl("wait", "--for=condition=Ready", "--timeout=0", "node/test-installed-server-1");
  expect((await user.try(["exec", "test-installed", "server-1", "--", "cat"], { input: "through" })).stdout).toBe(
    "through",
  );
  expect((await user.json("daemon", "status")).runtime).toMatch(runtime);
  expect((await user.json("delete", "test-installed", "--yes")).operation.state).toBe("succeeded");
}

describeWith(INSTALLED, "the package, installed from a tarball outside the checkout", () => {
  test("creates a cluster", () => expectCluster([`${installs}/tarball/bin/quorate`], /^node /));
});

describeWith([...INSTALLED, "deno"], "the package, installed from a git URL outside the checkout", () => {
  const bin = `${installs}/git/lib/node_modules/quorate/bin/quorate.js`;
  test("creates a cluster, on Deno", () =>
    expectCluster(["deno", "run", "-A", "--node-modules-dir=manual", bin], /^deno 2/));
});

describeWith([PACKAGES, "nats-server"], "a driver that the installed package has scaffolded", () => {
  const folder = `${installs}/quorate-driver-fresh`;

  test("builds against the packed SDK, and passes its tests", async () => {
    const report = await run("npm", ["test", "--silent", "--", "--reporter", "tap-flat"], { cwd: folder });
    expect(report).toMatch(/^ok \d+ - .* > fresh-process: [^#]*# time=/m);
  });

  test("loads in the installed daemon, and its settings join the cluster file's", async () => {
    const user = userForTest([`${installs}/tarball/bin/quorate`]);
    await user.quorate("driver", "add", folder);
    const { drivers } = await user.json("driver", "list");
    expect(drivers).toContainEqual(expect.objectContaining({ name: "fresh", kind: "plug-in", state: "ready" }));
    expect(await user.quorate("schema")).toContain("The PATH that commands get.");

    const fileWith = (settings) => user.write("cluster.yaml", { name: "demo", driver: { name: "fresh", ...settings } });
    const misspelt = await user.try(["validate", "-f", fileWith({ serchPath: "/bin" })]);
    expect([misspelt.status, misspelt.stderr]).toEqual([2, expect.stringContaining("Did you mean `searchPath`?")]);
    // Only the driver's own `check`, in the daemon's plug-in process, has these words.
    const refused = await user.try(["create", "-f", fileWith({ searchPath: "/bin" })]);
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining("has no real machines yet")]);
  });
});
