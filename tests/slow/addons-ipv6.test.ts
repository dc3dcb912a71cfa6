import { beforeAll, expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { read } from "../support/shop.ts";
import { userForSuite } from "../support/user.ts";
import { exampleFile, runPod } from "../support/web.ts";

const bracketed = (address) => (address.includes(":") ? `[${address}]` : address);

describeWith([...CLUSTERS, "the lab"], "the add-ons of a dual-stack cluster whose primary family is IPv6", () => {
  const user = userForSuite();

  beforeAll(() => {
    const spec = {
      name: "test-dual-shop",
      agents: 1,
      network: { ipFamily: "dual", podCIDR: "fd00:10:244::/56,10.244.0.0/16" },
      addons: { loadBalancer: true, ingress: true, metrics: true },
      charts: [{ name: "shop", chart: exampleFile("charts/shop") }],
    };
    return user.quorate("create", "-f", user.write("cluster.yaml", spec));
  });

  test("serve an Ingress at an address of each family", async () => {
    const { ingress } = (await user.get("service", "traefik", "-n", "quorate-ingress")).status.loadBalancer;
    expect(ingress.map(({ ip }) => ip.includes(":")).sort()).toEqual([false, true]);
    for (const { ip } of ingress)
      expect(await eventually(() => read(bracketed(ip), "-H", "Host: localhost"))).toMatch(/^opened by/);
  });

  test("enforce a policy in both", async () => {
    const nodeName = "test-dual-shop-server-1";
    await runPod(user, "other", { image: "docker.io/library/busybox:stable", command: ["sleep", "600"] }, { nodeName });
    const answersOf = async (app) => {
      const [{ status }] = (await user.get("pods", "-l", `app=${app}`, "--field-selector=status.phase=Running")).items;
      const urls = status.podIPs.map(({ ip }) => `http://${bracketed(ip)}`);
      const results = await Promise.all(urls.map((url) => user.tryKubectl("exec", "other", "--", "wget", "-qO-", url)));
      return results.map(({ stdout, stderr }) => stdout + stderr);
    };
    await eventually(async () =>
      expect(await answersOf("web")).toEqual(Array(2).fill(expect.stringMatching(/^opened by/))),
    );
    // The lab's kube-router cannot write a rule that selects peers for IPv6.
    await user.kubectl("delete", "networkpolicies", "--all");
    const spec = { podSelector: { matchLabels: { app: "web" } }, policyTypes: ["Ingress"] };
    const policy = { apiVersion: "networking.k8s.io/v1", kind: "NetworkPolicy", metadata: { name: "deny" }, spec };
    await user.kubectl("apply", "-f", user.write("deny.yaml", policy));
    await eventually(async () =>
      expect(await answersOf("web")).toEqual(Array(2).fill(expect.stringContaining("Connection refused"))),
    );
  });
});
