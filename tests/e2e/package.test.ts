// The installed package makes its real cluster in terraform.test.ts.
import { expect, test } from "vitest";
import { INSTALLS } from "../support/installed.ts";
import { describeWith } from "../support/needs.ts";
import { run } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

describeWith(["the installed package", "nats-server"], "a driver that the installed package has scaffolded", () => {
  const folder = `${INSTALLS}/quorate-driver-fresh`;

  test("builds against the packed SDK, and passes its tests", async () => {
    const report = await run("npm", ["test", "--silent", "--", "--reporter", "tap-flat"], { cwd: folder });
    expect(report).toMatch(/^ok \d+ - .* > fresh-process: [^#]*# time=/m);
  });

  test("loads in the installed daemon, and its settings join the cluster file's", async () => {
    const user = userForTest([`${INSTALLS}/tarball/bin/quorate`]);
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
