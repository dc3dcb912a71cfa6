import { z } from "zod";
import type { DriverSchemas } from "../driver.ts";
import { addons } from "./addons.ts";
import { certificates } from "./certificates.ts";
import { charts } from "./charts.ts";
import { files } from "./files.ts";
import { clusterConfiguration, kubeProxyConfiguration, some } from "./kubeadm.ts";
import { kubeletConfiguration } from "./kubelet.ts";
import { manifests } from "./manifests.ts";
import { network } from "./network.ts";
import { policies } from "./policies.ts";
import { ports } from "./ports.ts";
import { registries } from "./registries.ts";
import { security } from "./security.ts";
import * as value from "./values.ts";
import { kubernetesVersion } from "./versions.ts";

export const DEFAULT_DRIVER = "docker";
export const MOST_SERVERS = 9;
export const MOST_AGENTS = 5000;
export const MOST_TIMEOUT_SCALE = 100;
const MOST_SANS = 100;

const taintFields = z.strictObject({
  key: value.labelKey,
  value: value.labelValue.optional(),
  effect: z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]),
});

const taintText = z
  .string()
  .regex(/^[^=:]+(=[^=:]*)?:[^=:]+$/, 'must be "key=value:Effect" or "key:Effect"')
  .transform((taint): unknown => ({ ...taint.match(/^(?<key>[^=:]+)(=(?<value>.*))?:(?<effect>.+)$/)?.groups }))
  .pipe(taintFields);

const nodeFields = (machine: z.ZodObject) =>
  some({
    name: value.nodeName.describe(
      "The Node's name. The default is `NAME-server-1`, `NAME-agent-1` and so on, by position, or the host's name.",
    ),
    address: value.ipv4.describe(
      "On your own host: the address that other nodes use. The default is that of its default route's interface.",
    ),
    ipv6Address: value.ipv6.describe(
      "On your own host, in a cluster with IPv6: its IPv6 address. The default is on that same default interface.",
    ),
    machine: machine.strict().describe("The driver's settings for this node."),
    labels: z.record(value.labelKey, value.labelValue).describe("Labels for the Node."),
    taints: z
      .array(z.union([taintText, taintFields]))
      .describe("Taints, as `key=value:Effect` or as fields. On a server, they replace the control-plane taint."),
  });

type NodeEntry = z.output<ReturnType<typeof nodeFields>>;

/** `HOST` and `{host: HOST}` are short for `{machine: {host: HOST}}`, which is what is stored. */
function borrowedNode(machine: z.ZodObject): z.ZodType<NodeEntry> {
  const { host } = machine.shape;
  const fields = nodeFields(machine)
    .extend({
      host: z
        .optional(host)
        .describe(
          "On your own host: short for `machine.host`. A node that has no other key may be written as its host alone.",
        ),
    })
    .refine((node) => node.host === undefined || node.machine?.host === undefined, {
      path: ["host"],
      message: "cannot be given with `machine.host`, for which it is short",
    })
    .transform(({ host, ...node }) => (host === undefined ? node : { ...node, machine: { host, ...node.machine } }));
  const alone = z
    .string()
    .pipe(host)
    .transform((host) => ({ machine: { host } }));
  return z.union([alone, fields]);
}

function nodes({ supplies, machineSettings }: Omit<DriverSchemas, "name">, least: number, most: number) {
  const node: z.ZodType<NodeEntry> =
    supplies === "borrowed" && machineSettings.shape.host ? borrowedNode(machineSettings) : nodeFields(machineSettings);
  const range = `must list from ${least} to ${most} nodes`;
  return z.union([value.whole(least, most), z.array(node).min(least, range).max(most, range)]);
}

/** The schema of a cluster file. It has no defaults for keys that keep their stored value when they are omitted. */
export function specSchema(driver: Omit<DriverSchemas, "name"> & { readonly name: string | readonly string[] }) {
  const driverName = z.literal([driver.name].flat());
  return z.strictObject({
    $schema: z.string().optional().describe("For editors. Ignored."),
    apiVersion: z.literal("quorate/v1").optional().describe("The file's format."),
    name: value.clusterName.describe("The cluster's name: up to 53 lower-case letters, digits and `-`."),
    driver: z
      .union([
        driverName.transform((name) => ({ name })),
        driver.settings.safeExtend({ name: driverName.optional() }).strict(),
      ])
      .optional()
      .describe("What supplies the machines: a driver's name, or its name and settings. The default is `docker`."),
    kubernetes: some({
      version: kubernetesVersion.describe("A minor such as `1.36`, or a patch such as `v1.36.1`."),
      bundle: value.localPath.describe(
        "The bundle to install on bare machines, and to upgrade from. The default is to download the version's.",
      ),
    }).optional(),
    api: some({
      endpoint: value.hostPort.describe("Your own load balancer in front of the servers. The default is the driver's."),
      vip: value.ipv4.describe(
        "For your own hosts: a free address on the servers' subnet, which keepalived moves between them.",
      ),
      sans: z
        .array(value.san)
        .max(MOST_SANS, `must list at most ${MOST_SANS}`)
        .describe("More names and addresses for the API's certificates."),
      port: value.portNumber.describe("The API's port on this machine's loopback. The default is a free one."),
    }).optional(),
    network: network.optional(),
    servers: nodes(driver, 1, MOST_SERVERS)
      .optional()
      .describe(
        `The nodes that run etcd and the control plane: a count or a list, from 1 to ${MOST_SERVERS}. The default is 1.`,
      ),
    agents: nodes(driver, 0, MOST_AGENTS)
      .optional()
      .describe("The nodes that only run workloads, written as `servers` are. With none, the servers take workloads."),
    ports: ports
      .optional()
      .describe("On Docker: ports of the nodes to publish, each as `[ADDRESS:]PORT:TARGET[/udp]` or as fields."),
    localRegistry: value
      .orNone(value.portNumber)
      .optional()
      .describe(
        "On Docker: runs a registry at `localhost:PORT`. The nodes pull from it under the same name. `false` removes it.",
      ),
    registries: registries.optional().describe("Mirrors and credentials for the registries that nodes pull from."),
    etcd: some({
      external: z
        .strictObject({
          endpoints: z
            .array(value.url("https"))
            .min(1, "must list at least one")
            .max(MOST_SERVERS)
            .describe("Its members, as the servers reach them."),
          caFile: value.localPath.describe("Its CA's certificate, on the daemon's machine."),
          certFile: value.localPath.describe("A client certificate, on the daemon's machine."),
          keyFile: value.localPath.describe("That certificate's key, on the daemon's machine."),
        })
        .describe("An etcd of your own, instead of one on the servers."),
    }).optional(),
    proxy: some({
      http: value.url("http", "https").describe("The proxy through which the nodes pull images over HTTP."),
      https: value.url("http", "https").describe("The same, over HTTPS."),
      noProxy: z
        .array(z.string().regex(/^[\w.*:/-]+$/, "must be a name, an address or a range"))
        .describe("Registries to reach directly. The cluster's own ranges are added."),
    }).optional(),
    patience: value
      .whole(1, MOST_TIMEOUT_SCALE)
      .optional()
      .describe("For slow machines: what to multiply every deadline by. The default is 1, or the driver's."),
    maxUnavailable: value
      .whole(1, MOST_AGENTS)
      .optional()
      .describe("How many agents an upgrade or another rollout updates at a time. The default is 1."),
    certificates: certificates.optional(),
    security: security.optional(),
    allowEven: z.boolean().optional().describe("Accept an even number of servers."),
    protect: z
      .boolean()
      .optional()
      .describe(
        "Refuse `delete`, `forget`, `stop`, `restart`, `drill`, `snapshot restore`, and a removal that loses volumes.",
      ),
    ...policies,
    addons: addons.optional(),
    charts: charts.optional().describe("Helm charts to install, in order, after the add-ons and `manifests`."),
    manifests: manifests
      .optional()
      .describe(
        "What to apply to the cluster, in order: YAML or JSON files, folders of them, `{url, sha256}`, or `{name, content}`. In a cluster file, a path may be relative to that file.",
      ),
    files: files.optional().describe("Files to put on the nodes before Kubernetes starts."),
    kubeadm: some({
      clusterConfiguration: clusterConfiguration.describe("Merged into kubeadm's v1beta4 ClusterConfiguration."),
      kubeletConfiguration: kubeletConfiguration.describe("Merged into every node's KubeletConfiguration."),
      kubeProxyConfiguration: kubeProxyConfiguration.describe("Merged into kube-proxy's, once, at creation."),
    }).optional(),
  });
}

export type DriverSettings = Readonly<Record<string, unknown>>;

/** A valid spec, as it was written. */
export type Spec = Omit<z.output<ReturnType<typeof specSchema>>, "driver" | "$schema"> & {
  driver?: DriverSettings & { name?: string };
};

export type Taint = z.output<typeof taintFields>;

/** Merges drivers' settings. A shared key accepts any driver's values, and is described for each driver. */
function merged(drivers: readonly DriverSchemas[], part: "settings" | "machineSettings"): z.ZodObject {
  const options = new Map<string, z.ZodType[]>();
  for (const [key, schema] of drivers.flatMap((driver) => Object.entries(driver[part].shape)))
    options.set(key, [...(options.get(key) ?? []), schema]);
  const meaningOf = (key: string): string => {
    const meanings = drivers.flatMap(({ name, [part]: { shape } }) => {
      const meaning = shape[key]?.description ?? shape[key]?.unwrap?.().description;
      return meaning ? [{ name, meaning }] : [];
    });
    const first = meanings[0]?.meaning ?? "";
    if (meanings.every(({ meaning }) => meaning === first)) return first;
    return meanings.map(({ name, meaning }) => `With \`${name}\`: ${meaning}`).join(" ");
  };
  const either = (key: string, all: z.ZodType[]): z.ZodType =>
    all.length === 1 && all[0] ? all[0] : z.union(all).describe(meaningOf(key));
  return z.strictObject(Object.fromEntries([...options].map(([key, all]) => [key, either(key, all).optional()])));
}

/** The cluster file's JSON Schema. With several drivers, it accepts the settings of any of them. */
export function specJsonSchema(...drivers: readonly DriverSchemas[]): z.core.JSONSchema.BaseSchema {
  const schema = specSchema({
    name: drivers.map(({ name }) => name),
    supplies: drivers.find(({ supplies }) => supplies === "borrowed")?.supplies,
    settings: merged(drivers, "settings"),
    machineSettings: merged(drivers, "machineSettings"),
  });
  return {
    ...z.toJSONSchema(schema, { io: "input", target: "draft-7", unrepresentable: "any" }),
    title: "Quorate cluster file",
  };
}
