// The cluster file's `addons`.
import { isIP } from "node:net";
import { z } from "zod";
import { addressIn, type Family, familyOf, isCidr, numberOf, sizeOf } from "../cidr.ts";
import { quote } from "../json.ts";
import { some } from "./kubeadm.ts";
import * as value from "./values.ts";

export const DEFAULT_STORAGE_CLASS = "standard";

/** The first and the last address of `FIRST-LAST`, of a CIDR range, or of one address. */
export function endsOf(span: string): [first: string, last: string] {
  if (isCidr(span)) return [addressIn(span, 0), addressIn(span, BigInt(sizeOf(span)) - 1n)];
  const [, first = span, last = span] = span.match(/^(.+?) *- *(.+)$/) ?? [];
  return [first, last];
}

const familyIn = (span: string): Family => familyOf(endsOf(span)[0]);

export function spansMeet(a: string, b: string): boolean {
  const reaches = (one: string, other: string): boolean => numberOf(endsOf(one)[1]) >= numberOf(endsOf(other)[0]);
  return familyIn(a) === familyIn(b) && reaches(a, b) && reaches(b, a);
}

const span = z.string().check(
  value.rule((text) => {
    const [first, last] = endsOf(text);
    if (!isIP(first) || isIP(first) !== isIP(last) || text.includes("%"))
      return [`${quote(text)} is not a range of addresses`, "Write it as 10.0.0.200-10.0.0.219 or 10.0.0.224/28."];
    return numberOf(first) > numberOf(last) ? [`${text} ends before it begins`] : undefined;
  }),
);

const storage = some({
  className: value.nodeName.describe(`The StorageClass's name. The default is \`${DEFAULT_STORAGE_CLASS}\`.`),
});

const loadBalancer = z.strictObject({
  addresses: z
    .array(span)
    .min(1, "must list at least one range")
    .max(100, "must list at most 100")
    .describe("Free addresses on the nodes' subnet, each as `FIRST-LAST`, a CIDR range or one address."),
});

export const addons = some({
  networkPolicy: z
    .boolean()
    .describe("Enforce NetworkPolicies, with kube-router. It is on in a new cluster, unless `cni: none`."),
  storage: z
    .union([z.boolean(), storage])
    .describe("A default StorageClass, with local-path-provisioner. It is on in a new cluster."),
  loadBalancer: z
    .union([z.boolean(), loadBalancer])
    .describe("An address for each LoadBalancer Service, with MetalLB. On Docker and VMs, `true` picks a range."),
  ingress: z.boolean().describe("A default IngressClass on each node's ports 80 and 443, with Traefik."),
  metrics: z.boolean().describe("`kubectl top` and autoscalers, with metrics-server."),
  controlPlaneMetrics: z
    .boolean()
    .describe("Let a Prometheus with a Kubernetes token scrape etcd, the scheduler and the controller manager."),
});
