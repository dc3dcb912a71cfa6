import { fileURLToPath } from "node:url";
import { describeConformance } from "@quorate/sdk/vitest";
import { expect, test } from "vitest";
import { exampleForSuite, skippedBy } from "../support/example.ts";
import { HOSTS, operatorOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { userForTest } from "../support/user.ts";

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

  test("keeps the contract", async () => {
    const user = userForTest();
    expect(await skippedBy(user, example.package, "-f", example.fileOf(user))).toEqual([
      "connect",
      "expose",
      "publish",
    ]);
  });
});
