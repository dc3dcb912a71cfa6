// The fields of kubeadm.k8s.io/v1beta4's ClusterConfiguration, without those that Quorate sets.
import { z } from "zod";
import { quote } from "../json.ts";
import { OWNED_FLAGS, type Owners, ownedHint } from "./owned.ts";
import { absolutePath, duration, rule, san, text, whole } from "./values.ts";

export const some = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();

function flags(owners: Owners) {
  const name = z.string().check(
    rule((flag) => {
      if (!/^[a-z][-a-z0-9]*$/i.test(flag))
        return [`${quote(flag)} is not a flag's name`, "Leave out the dashes in front and any `=`."];
      const hint = ownedHint(owners, flag);
      return hint === undefined ? undefined : [`the flag "${flag}" cannot be set here`, hint];
    }),
  );
  const error = ({ input }: { input?: unknown }): string | undefined =>
    Array.isArray(input) ? undefined : "must be a list, in which each flag is {name: ..., value: ...}";
  return z.array(z.strictObject({ name, value: text }), { error });
}

function variables(owners: Owners) {
  // etcd reads each of its flags from the environment too.
  const name = z.string().check(
    rule((variable) => {
      const hint =
        variable.startsWith("ETCD_") && ownedHint(owners, variable.slice(5).toLowerCase().replaceAll("_", "-"));
      return hint ? [`the variable "${variable}" cannot be set here`, hint] : undefined;
    }),
  );
  const valueFrom = some({
    fieldRef: z.strictObject({ apiVersion: z.string().optional(), fieldPath: z.string() }),
    resourceFieldRef: z.strictObject({
      containerName: z.string().optional(),
      resource: z.string(),
      divisor: text.optional(),
    }),
  });
  return z.array(z.strictObject({ name, value: text.optional(), valueFrom: valueFrom.optional() }));
}

const volume = z.strictObject({
  name: z.string(),
  hostPath: absolutePath,
  mountPath: absolutePath,
  readOnly: z.boolean().optional(),
  pathType: z
    .enum(["", "DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"])
    .optional(),
});

const component = (owners: Owners) =>
  some({ extraArgs: flags(owners), extraVolumes: z.array(volume), extraEnvs: variables(owners) });

const image = { imageRepository: z.string(), imageTag: text };

export const clusterConfiguration = some({
  apiVersion: z.literal("kubeadm.k8s.io/v1beta4"),
  kind: z.literal("ClusterConfiguration"),
  apiServer: component(OWNED_FLAGS.apiServer),
  controllerManager: component(OWNED_FLAGS.controllerManager),
  scheduler: component(OWNED_FLAGS.scheduler),
  etcd: some({
    local: some({
      ...image,
      dataDir: absolutePath,
      extraArgs: flags(OWNED_FLAGS.etcd),
      extraEnvs: variables(OWNED_FLAGS.etcd),
      serverCertSANs: z.array(san),
      peerCertSANs: z.array(san),
    }),
  }),
  dns: some({ ...image, disabled: z.boolean() }),
  proxy: some({ disabled: z.boolean() }),
  imageRepository: z.string(),
  featureGates: z.record(z.string(), z.boolean()),
  encryptionAlgorithm: z.enum(["RSA-2048", "RSA-3072", "RSA-4096", "ECDSA-P256", "ECDSA-P384"]),
  certificateValidityPeriod: duration,
  caCertificateValidityPeriod: duration,
});

/** The commonly set fields of kubeproxy.config.k8s.io/v1alpha1. Others can be set later, in its ConfigMap. */
export const kubeProxyConfiguration = some({
  apiVersion: z.literal("kubeproxy.config.k8s.io/v1alpha1"),
  kind: z.literal("KubeProxyConfiguration"),
  mode: z.enum(["iptables", "ipvs", "nftables"]),
  featureGates: z.record(z.string(), z.boolean()),
  metricsBindAddress: z.string(),
  healthzBindAddress: z.string(),
  nodePortAddresses: z.array(z.string()),
  conntrack: some({ maxPerCore: whole(0, 2 ** 31 - 1) }),
  iptables: some({ masqueradeAll: z.boolean(), minSyncPeriod: duration, syncPeriod: duration }),
  ipvs: some({ strictARP: z.boolean(), scheduler: z.string() }),
});

export type ClusterConfiguration = z.output<typeof clusterConfiguration>;
