import { expect, test } from "vitest";
import { assertDnsEndpointsCurrent } from "./dns-pods.ts";

const endpoints = [{ addresses: ["10.244.0.2"], targetRef: { name: "coredns-a" } }];
const kube = { get: async () => ({ items: [{ endpoints }, { endpoints: null }] }) };
const check = (name, podIP) => assertDnsEndpointsCurrent(kube, [{ metadata: { name }, status: { podIP } }]);

test("DNS is not back while its Service sends lookups to an address that a pod has left", async () => {
  await expect(check("coredns-a", "10.244.0.3")).rejects.toThrow("an earlier address of coredns-a");
  await expect(check("coredns-a", "10.244.0.2")).resolves.toBeUndefined();
  await expect(check("kube-proxy-a", "10.0.0.11")).resolves.toBeUndefined();
});
