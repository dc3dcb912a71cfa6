import { beforeAll, expect, test } from "vitest";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { testShop } from "../support/shop.ts";
import { userForSuite } from "../support/user.ts";
import { exampleFile } from "../support/web.ts";

const NAME = "test-shop";

describeWith([...CLUSTERS, "the lab"], "the cluster of examples/shop.yaml", () => {
  const user = userForSuite();

  beforeAll(() => user.quorate("create", NAME, "-f", exampleFile("shop.yaml")));

  testShop(user, NAME, () => ({ address: "127.0.0.1", http: 8080, https: 8443 }));

  test("names the volume that a removal would lose", async () => {
    const { lostVolumes } = await user.json("scale", NAME, "--agents", "0", "--dry-run");
    expect(lostVolumes).toEqual([expect.stringContaining("(shop/store)")]);
  });
});
