import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { describeConformance } from "@quorate/sdk/vitest";
import { expect, onTestFinished, test } from "vitest";
import { addFaults, exampleForSuite, failuresIn, only } from "../support/example.ts";
import { HOSTS, operatorOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { start } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

/** Gives the ids of the checks that did not pass, which were skipped if `driver test` succeeded. */
async function skippedBy(user, ...args) {
  const { checks } = await user.json("driver", "test", ...args);
  return checks.flatMap(({ id, state }) => (state === "passed" ? [] : id));
}

describeWith(["a Docker engine"], "the Docker driver", () => {
  test("keeps the contract", async () => expect(await skippedBy(userForTest(), "docker")).toEqual(["connect"]));
});

describeWith(HOSTS, "the SSH driver", () => {
  const { user } = operatorOf(2);
  describeConformance("keeps the contract", {
    source: { module: fileURLToPath(new URL("../../dist/drivers/ssh.js", import.meta.url)) },
    settings: { configFile: `${user.folder}/ssh_config` },
    machines: [{ host: "host1" }, { host: "host2" }],
  });
});

describeWith(["the lab"], "the example driver", () => {
  const example = exampleForSuite();
  const fileOf = (user, more) => user.write("cluster.yaml", { driver: { rootfs: example.rootfs, ...more } });

  test("keeps the contract", async () => {
    const user = userForTest();
    expect(await skippedBy(user, example.package, "-f", fileOf(user))).toEqual(["connect", "expose", "publish"]);
  });

  test("keeps it as a remote driver, on a daemon's bus", async () => {
    const user = userForTest();
    const { env } = await user.json("daemon", "user", "add", "namespaces", "--role", "driver");
    const server = start(process.execPath, [`${example.package}/dist/serve.js`], {
      env: { ...env, QUORATE_HOME: `${user.folder}/elsewhere` },
    });
    onTestFinished(() => void server.child.kill("SIGKILL"));
    await Promise.race([once(server.child.stdout, "readable"), server.ended]);

    expect(await skippedBy(user, "namespaces", "-f", fileOf(user))).toEqual(["expose", "publish"]);
    server.child.kill();
    expect(await server.ended).toMatchObject({ status: 0, stderr: "" });
  });

  test("fails for each of the faults that only real machines can show", async () => {
    const user = userForTest();
    addFaults(example.package);
    const file = fileOf(user, { faults: ["swaps the addresses", "connects to nothing", "never powers off"] });
    const args = [`${example.package}/faulty.js`, "-f", file, ...only("network", "connect", "power")];
    const { stdout } = await user.try(["driver", "test", ...args, "--json"]);
    expect(failuresIn(JSON.parse(stdout).checks)).toEqual({
      network: expect.stringMatching(/^(\S+) dialled \S+ at \S+, and "\1" answered$/),
      connect: expect.stringMatching(/An echo of \d+ bytes came as 0/),
      power: expect.stringMatching(/After `off` and `cut`, `list` gives \S+ running/),
    });
  });
});
