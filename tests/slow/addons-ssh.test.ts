import { beforeAll, expect, test } from "vitest";
import { BUNDLE, HOSTS, listOf, NET, on, operatorOf, stateOf, VIP } from "../support/hosts.ts";
import { expectToLoadImage } from "../support/images.ts";
import { describeWith } from "../support/needs.ts";
import { testShop } from "../support/shop.ts";
import { exampleFile } from "../support/web.ts";

const ALL = ["host1", "host2", "host3"];

describeWith(HOSTS, "three servers on hosts, with every add-on and a chart, over VXLAN", () => {
  const { user, file } = operatorOf(3);
  let bare: string[];
  let address = "";

  beforeAll(async () => {
    bare = await Promise.all(ALL.map(stateOf));
    const spec = {
      kubernetes: { bundle: BUNDLE },
      servers: listOf(...ALL),
      // Without it, kubectl would reach the API through the daemon.
      api: { vip: VIP },
      network: { tunnel: "always" },
      addons: { loadBalancer: { addresses: [`${NET}.200-${NET}.219`] }, ingress: true, metrics: true },
      charts: [{ name: "shop", chart: exampleFile("charts/shop"), namespace: "shop" }],
    };
    await user.quorate("apply", "-f", file(spec));
    address = (await user.json("status", "prod")).nodes[1].address;
  });

  testShop(user, "prod", () => ({ address, http: 80, https: 443 }));

  test("run an image that was loaded from Docker", () => expectToLoadImage(user, "prod", ALL));

  test("leave the hosts as they were, without the volume", async () => {
    const volumes = () => Promise.all(ALL.map((host) => on(host, "ls /var/lib/quorate/volumes 2>/dev/null || true")));
    expect((await volumes()).join("")).toContain("_shop_store");
    await user.quorate("delete", "prod", "--yes");
    expect(await Promise.all(ALL.map(stateOf))).toEqual(bare);
  });
});
