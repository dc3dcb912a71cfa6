import { fileURLToPath } from "node:url";
import { describeConformance } from "@quorate/sdk/vitest";
import { settingsFromEnvironment } from "../../packages/driver-docker/src/environment.ts";
import { exampleForSuite } from "../support/example.ts";
import { describeWith } from "../support/needs.ts";

const built = (name) => ({ module: fileURLToPath(new URL(`../../dist/drivers/${name}.js`, import.meta.url)) });

describeWith(["a Docker engine"], "the Docker driver", () => {
  describeConformance("keeps the contract", async () => ({
    source: built("docker"),
    settings: await settingsFromEnvironment(process.env),
  }));
});

describeWith(["the lab"], "the example driver", () => {
  const example = exampleForSuite();
  const settings = { rootfs: example.rootfs };
  describeConformance("keeps the contract", { source: { module: `${example.package}/dist/index.js` }, settings });
});
