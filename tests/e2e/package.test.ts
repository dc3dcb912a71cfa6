import { expect, test } from "vitest";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { userForTest } from "../support/user.ts";

const INSTALLED = [...CLUSTERS, "the packages that `npm run test:e2e` installs"];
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
