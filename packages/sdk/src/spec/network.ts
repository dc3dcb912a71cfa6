// The cluster file's `network`.
import { z } from "zod";
import { some } from "./kubeadm.ts";
import * as value from "./values.ts";

/** Each node gets a block of this size from the pod range. */
export const NODE_PREFIX = 24;

export const network = some({
  podCIDR: value
    .cidr(8, NODE_PREFIX)
    .describe("The pods' range, of which each node gets a /24. The default is `10.244.0.0/16`."),
  serviceCIDR: value.cidr(12, 28).describe("The Services' range. The default is `10.96.0.0/12`."),
  domain: value.domain.describe("The cluster's DNS domain. The default is `cluster.local`."),
  tunnel: z
    .enum(["auto", "always"])
    .describe("When pods' traffic goes by VXLAN. The default, `auto`, is between subnets."),
  cni: z
    .enum(["ptp", "none"])
    .describe("The pod network. With `none`, bring your own in `manifests`. The default is `ptp`."),
});
