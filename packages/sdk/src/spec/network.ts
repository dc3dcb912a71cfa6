// The cluster file's `network`. A dual-stack cluster's ranges are written as kubeadm has them: two, with a comma.
import { z } from "zod";
import { type Family, familyOf } from "../cidr.ts";
import { some } from "./kubeadm.ts";
import * as value from "./values.ts";

/** Each node gets a block of this size from each pod range. */
export const NODE_PREFIX = { ipv4: 24, ipv6: 64 } as const;

const FAMILIES = { ipv4: ["ipv4"], dual: ["ipv4", "ipv6"], ipv6: ["ipv6"] } as const;
const DEFAULT_RANGES = {
  podCIDR: { ipv4: "10.244.0.0/16", ipv6: "fd00:10:244::/56" },
  serviceCIDR: { ipv4: "10.96.0.0/12", ipv6: "fd00:10:96::/112" },
} as const;

export const network = some({
  ipFamily: z
    .enum(["ipv4", "dual", "ipv6"])
    .describe("The addresses that pods and Services get. With `dual`, they get both. The default is `ipv4`."),
  // The controller manager divides a range into at most 2^16 blocks.
  podCIDR: value
    .ranges({ ipv4: [8, NODE_PREFIX.ipv4], ipv6: [48, NODE_PREFIX.ipv6] })
    .describe(
      "The pods' range, of which each node gets a /24, or a /64 of IPv6. With `dual`, two with a comma, the primary family first. The defaults are `10.244.0.0/16` and `fd00:10:244::/56`.",
    ),
  serviceCIDR: value
    .ranges({ ipv4: [12, 28], ipv6: [108, 124] })
    .describe("The Services' range, or two in the same order. The defaults are `10.96.0.0/12` and `fd00:10:96::/112`."),
  domain: value.domain.describe("The cluster's DNS domain. The default is `cluster.local`."),
  tunnel: z
    .enum(["auto", "always"])
    .describe("When pods' traffic goes by VXLAN. The default, `auto`, is between subnets."),
  cni: z
    .enum(["ptp", "none"])
    .describe("The pod network. With `none`, bring your own in `manifests` or `charts`. The default is `ptp`."),
});

export type Network = z.output<typeof network>;
type Ranges = Record<keyof typeof DEFAULT_RANGES, string>;

/** The one or two ranges of a `podCIDR` or a `serviceCIDR`. */
export const rangesIn = (list: string): string[] => list.split(",");

/** The cluster's families, the primary one first. */
export function familiesOf({
  network: { ipFamily = "ipv4", podCIDR, serviceCIDR } = {},
}: {
  network?: Network;
}): Family[] {
  const families = [...FAMILIES[ipFamily]];
  return familyOf(rangesIn(podCIDR ?? serviceCIDR ?? "")[0] ?? "") === "ipv6" ? families.reverse() : families;
}

/** The ranges of a new cluster: those that are given, and the defaults of its families for the others. */
export function rangesOf(spec: { network?: Network }): Ranges {
  const defaults = (key: keyof Ranges): string =>
    familiesOf(spec)
      .map((family) => DEFAULT_RANGES[key][family])
      .join();
  const { podCIDR = defaults("podCIDR"), serviceCIDR = defaults("serviceCIDR") } = spec.network ?? {};
  return { podCIDR, serviceCIDR };
}
