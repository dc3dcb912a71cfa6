// The cluster file's `addons`.
import { z } from "zod";
import { some } from "./kubeadm.ts";

export const addons = some({
  networkPolicy: z
    .boolean()
    .describe("Enforce NetworkPolicies, with kube-router. It is on in a new cluster, unless `cni: none`."),
  storage: z.boolean().describe("A default StorageClass, with local-path-provisioner. It is on in a new cluster."),
  loadBalancer: z.boolean().describe("An address for each LoadBalancer Service, with MetalLB."),
  ingress: z.boolean().describe("A default IngressClass on each node's ports 80 and 443, with Traefik."),
  metrics: z.boolean().describe("`kubectl top` and autoscalers, with metrics-server."),
});
