import { fileURLToPath } from "node:url";
import { CHECK_IDS, runChecks, Trial } from "@quorate/sdk/conformance";
import { describeConformance } from "@quorate/sdk/vitest";
import { expect, test } from "vitest";
import { settingsFromEnvironment } from "../../packages/driver-docker/src/environment.ts";
import { addFaults, exampleForSuite } from "../support/example.ts";
import { HOSTS, operatorOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";

const built = (name) => ({ module: fileURLToPath(new URL(`../../dist/drivers/${name}.js`, import.meta.url)) });

describeWith(["a Docker engine"], "the Docker driver", () => {
  describeConformance("keeps the contract", async () => ({
    source: built("docker"),
    settings: await settingsFromEnvironment(process.env),
  }));
});

describeWith(HOSTS, "the SSH driver", () => {
  const { user } = operatorOf(2);
  describeConformance("keeps the contract", {
    source: built("ssh"),
    settings: { configFile: `${user.folder}/ssh_config` },
    machines: [{ host: "host1" }, { host: "host2" }],
  });
});

describeWith(["the lab"], "the example driver", () => {
  const example = exampleForSuite();
  const settings = { rootfs: example.rootfs };
  describeConformance("keeps the contract", { source: { module: `${example.package}/dist/index.js` }, settings });

  test("fails for each of the faults that only real machines can show", async () => {
    addFaults(example.package);
    const faults = ["swaps the addresses", "connects to nothing", "never powers off"];
    const trial = await Trial.open({
      source: { module: `${example.package}/faulty.js` },
      settings: { ...settings, faults },
    });
    const failures = {};
    try {
      const call = { signal: new AbortController().signal, progress() {} };
      for await (const { id, error } of runChecks(trial, call)) if (error) failures[id] = error.message;
    } finally {
      await trial.close();
    }
    expect(failures).toEqual({});
  });
});
