import { beforeAll, expect, test } from "vitest";
import { expectFamilies, startWebServices } from "../support/families.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-dual";

/** Each container's addresses, as the engine has them now. */
const addresses = async () =>
  Object.values(JSON.parse(await docker("network", "inspect", `quorate-${NAME}`))[0].Containers)
    .map(({ Name, IPv4Address, IPv6Address }) => `${Name} ${IPv4Address} ${IPv6Address}`)
    .sort();

describeWith([...CLUSTERS, "the lab"], "a dual-stack server and agent", () => {
  const user = userForSuite();

  beforeAll(async () => {
    await user.quorate(
      "create",
      "-f",
      user.write("cluster.yaml", { name: NAME, agents: 1, network: { ipFamily: "dual" } }),
    );
    await startWebServices(user, `${NAME}-agent-1`);
  });

  test("have pods and Services that answer across nodes in both families", async () => {
    await expectFamilies(user, ["IPv4", "IPv6"]);
  });

  test("have them again after a stop and a start, at the same addresses", async () => {
    const before = await addresses();
    await user.quorate("stop", NAME);
    await user.quorate("start", NAME);
    expect(await addresses()).toEqual(before);
    await expectFamilies(user, ["IPv4", "IPv6"]);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", problems: [] });
  });
});
