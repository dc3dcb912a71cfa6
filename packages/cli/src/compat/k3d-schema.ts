// The fields of k3d.io/v1alpha5's Simple, from k3d-io/k3d: pkg/config/v1alpha5/types.go and schema.json.
import { some, text, z } from "@quorate/sdk/internal";
import { listOf } from "./fields.ts";

const nodeFilters = listOf(z.string()).optional();
export const filtered = <Key extends string>(key: Key) =>
  listOf(z.strictObject({ ...({ [key]: text } as Record<Key, typeof text>), nodeFilters }));

export const k3dSchema = some({
  apiVersion: z.literal("k3d.io/v1alpha5", "must be one of k3d.io/v1alpha2 to k3d.io/v1alpha5"),
  kind: z.literal("Simple"),
  metadata: some({ name: text }),
  servers: z.union([z.number(), z.string()]),
  agents: z.union([z.number(), z.string()]),
  kubeAPI: some({ host: z.string(), hostIP: z.string(), hostPort: text }),
  image: z.string(),
  network: z.string(),
  subnet: z.string(),
  token: text,
  volumes: filtered("volume"),
  ports: filtered("port"),
  env: filtered("envVar"),
  files: listOf(
    z.strictObject({ source: z.string(), destination: z.string(), description: text.optional(), nodeFilters }),
  ),
  hostAliases: listOf(some({ ip: z.string(), hostnames: listOf(z.string()) })),
  registries: some({
    create: some({
      name: z.string(),
      host: z.string(),
      hostPort: text,
      image: z.string(),
      proxy: some({ remoteURL: z.string(), username: text, password: text }),
      volumes: listOf(z.string()),
      enforcePortMatch: z.boolean(),
    }),
    use: listOf(z.string()),
    config: z.string(),
  }),
  options: some({
    k3d: some({
      wait: z.boolean(),
      timeout: text,
      disableLoadbalancer: z.boolean(),
      disableImageVolume: z.boolean(),
      disableRollback: z.boolean(),
      loadbalancer: some({ configOverrides: listOf(z.string()) }),
    }),
    k3s: some({ extraArgs: filtered("arg"), nodeLabels: filtered("label") }),
    kubeconfig: some({ updateDefaultKubeconfig: z.boolean(), switchCurrentContext: z.boolean() }),
    runtime: some({
      gpuRequest: text,
      serversMemory: text,
      agentsMemory: text,
      hostPidMode: z.boolean(),
      labels: filtered("label"),
      ulimits: listOf(some({ name: z.string(), soft: text, hard: text })),
    }),
  }),
}).required({ apiVersion: true, kind: true });

export type K3dFile = z.output<typeof k3dSchema>;
