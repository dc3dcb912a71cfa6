// No route leads into the guests' network, so the guest itself asks.
import { expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { BUNDLE } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";
import { exampleFile } from "../support/web.ts";

const NAME = "guest";
const PAGE = /^opened by store-/;
const WITHIN_MS = 600_000;

describeWith(["nats-server", "kubectl", "helm", "the lab's guest image"], "a guest with every add-on", () => {
  const user = userForSuite();
  const fetched = (url, ...more) => user.quorate("exec", NAME, "server-1", "--", "curl", "-sSf", ...more, url);
  const addressOf = async (kind) => (await user.get(kind, "web", "-n", "shop")).status.loadBalancer.ingress[0].ip;

  test("becomes Ready, with a chart that needs a volume", async () => {
    const spec = {
      name: NAME,
      driver: { name: "vm", image: process.env.LAB_GUEST_IMAGE, memory: "3GiB" },
      kubernetes: { bundle: BUNDLE },
      addons: { loadBalancer: true, ingress: true, metrics: true },
      charts: [{ name: "shop", chart: exampleFile("charts/shop"), namespace: "shop" }],
    };
    await user.quorate("apply", "-f", user.write("vm.yaml", spec));
    const { addons } = await user.json("addons", NAME);
    expect(addons.map(({ ready }) => ready)).toEqual(Array(5).fill(true));
    expect((await user.get("pvc", "store", "-n", "shop")).status.phase).toBe("Bound");
  });

  test.each(["service", "ingress"])("answers at the address of its %s", async (kind) => {
    const ask = async () => fetched(`http://${await addressOf(kind)}`, "-H", "Host: localhost");
    expect(await eventually(ask, WITHIN_MS)).toMatch(PAGE);
  });

  test("enforces a policy", async () => {
    const from = (app, service) =>
      user.tryKubectl("-n", "shop", "exec", `deployment/${app}`, "--", "wget", "-qO-", service);
    const web = (await user.get("service", "web", "-n", "shop")).spec.clusterIP;
    expect((await from("web", "http://store")).stdout).toMatch(PAGE);
    expect((await from("store", `http://${web}`)).stdout).toMatch(PAGE);
    expect((await from("web", `http://${web}`)).stderr).toContain("Connection refused");
  });

  test("scales on its metrics", async () => {
    const replicas = async () => (await user.get("deployment", "web", "-n", "shop")).spec.replicas;
    await eventually(async () => expect(await replicas()).toBe(2), WITHIN_MS);
  });
});
