// The fields of kind.x-k8s.io/v1alpha4's Cluster, from kubernetes-sigs/kind: pkg/apis/config/v1alpha4/types.go.
import { some, text, whole, z } from "@quorate/sdk/internal";
import { listOf } from "./fields.ts";

/** In kind, 0 and -1 ask for a random port. */
const port = whole(-1, 65_535);

const jsonPatch = some({ group: z.string(), version: z.string(), kind: z.string(), patch: z.string() }).required({
  kind: true,
  patch: true,
});

const patches = {
  kubeadmConfigPatches: listOf(z.string()),
  kubeadmConfigPatchesJSON6902: listOf(jsonPatch),
};

const node = some({
  role: z.enum(["control-plane", "worker"]),
  image: z.string(),
  labels: z.record(z.string(), text),
  extraMounts: listOf(
    some({
      containerPath: z.string(),
      hostPath: z.string(),
      readOnly: z.boolean(),
      selinuxRelabel: z.boolean(),
      propagation: z.enum(["None", "HostToContainer", "Bidirectional"]),
    }).required({ containerPath: true, hostPath: true }),
  ),
  extraPortMappings: listOf(
    some({ containerPort: port, hostPort: port, listenAddress: z.string(), protocol: z.string() }).required({
      containerPort: true,
    }),
  ),
  ...patches,
});

export const kindSchema = some({
  apiVersion: z.literal("kind.x-k8s.io/v1alpha4"),
  kind: z.literal("Cluster"),
  name: text,
  nodes: listOf(node),
  networking: some({
    ipFamily: z.enum(["ipv4", "ipv6", "dual"]),
    apiServerPort: port,
    apiServerAddress: z.string(),
    podSubnet: z.string(),
    serviceSubnet: z.string(),
    disableDefaultCNI: z.boolean(),
    kubeProxyMode: z.enum(["iptables", "ipvs", "nftables", "none"]),
    dnsSearch: listOf(z.string()),
  }),
  featureGates: z.record(z.string(), z.boolean()),
  runtimeConfig: z.record(z.string(), text),
  ...patches,
  containerdConfigPatches: listOf(z.string()),
  containerdConfigPatchesJSON6902: listOf(z.string()),
}).required({ apiVersion: true, kind: true });

export type KindFile = z.output<typeof kindSchema>;
export type JsonPatch = z.output<typeof jsonPatch>;
export type KindNode = z.output<typeof node>;
