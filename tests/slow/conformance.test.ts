import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { addFaults, exampleForSuite, failuresIn, only, skippedBy } from "../support/example.ts";
import { describeWith } from "../support/needs.ts";
import { start } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

describeWith(["the lab"], "the example driver", () => {
  const example = exampleForSuite();

  test("keeps the contract as a remote driver, on a daemon's bus", async () => {
    const user = userForTest();
    const { env } = await user.json("daemon", "user", "add", "namespaces", "--role", "driver");
    const server = start(process.execPath, [`${example.package}/dist/serve.js`], {
      env: { ...env, QUORATE_HOME: `${user.folder}/elsewhere` },
    });
    onTestFinished(() => void server.child.kill("SIGKILL"));
    await Promise.race([once(server.child.stdout, "readable"), server.ended]);

    expect(await skippedBy(user, "namespaces", "-f", example.fileOf(user))).toEqual(["expose", "publish"]);
    server.child.kill();
    expect(await server.ended).toMatchObject({ status: 0, stderr: "" });
  });

  test("fails for each of the faults that only real machines can show", async () => {
    const user = userForTest();
    addFaults(example.package);
    const file = example.fileOf(user, { faults: ["swaps the addresses", "connects to nothing", "never powers off"] });
    const args = [`${example.package}/faulty.js`, "-f", file, ...only("network", "connect", "power")];
    const { stdout } = await user.try(["driver", "test", ...args, "--json"]);
    expect(failuresIn(JSON.parse(stdout).checks)).toEqual({
      network: expect.stringMatching(/^(\S+) dialled \S+ at \S+, and "\1" answered$/),
      connect: expect.stringMatching(/An echo of \d+ bytes came as 0/),
      power: expect.stringMatching(/After `off` and `cut`, `list` gives \S+ running/),
    });
  });
});
