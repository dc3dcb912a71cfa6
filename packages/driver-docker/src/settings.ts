import { isIP } from "node:net";
import { absolutePath, cidr, type DriverSchemas, domain, localPath, quote, rule, size, text } from "@quorate/sdk";
import { z } from "zod";
import { faultInPatch } from "./containerd-patches.ts";

export { readPatch } from "./containerd-patches.ts";
export { settingsFromEnvironment } from "./environment.ts";
export { kindVersionOf } from "./images.ts";
export { REGISTRY_HOST, REGISTRY_PORT } from "./names.ts";

const host = z.string().check(
  rule((value) => {
    if (/^unix:\/\/\/./.test(value) || (/^tcp:\/\/[^@/]+\/?$/.test(value) && URL.canParse(value))) return undefined;
    if (!value.startsWith("ssh://"))
      return [`${quote(value)} is not a Docker host`, "Use unix:///PATH or tcp://HOST:PORT."];
    return [
      "a Docker engine cannot be reached by ssh://",
      "Forward its socket with `ssh -nNTL /tmp/docker.sock:/var/run/docker.sock HOST`, and set DOCKER_HOST=unix:///tmp/docker.sock.",
    ];
  }),
);

const image = z
  .string()
  .regex(/^[a-z0-9][\w.:/-]*(@sha256:[0-9a-f]{64})?$/i, "must be an image such as kindest/node:v1.36.1");

const nodeImage = image.check(
  rule((value) => {
    if (!/(^|\/)k3s(:|@|$)/.test(value)) return undefined;
    const minor = value.match(/:v?(1\.\d+)/)?.[1] ?? "VERSION";
    return [
      `${quote(value)} is a k3s image, and Quorate's nodes run kubeadm`,
      `Leave it out, and ask for \`kubernetes: {version: ${minor}}\` or --kubernetes-version ${minor}.`,
    ];
  }),
);

/** The engine takes a mount as SOURCE:PATH:OPTIONS. */
const withoutColon = rule((path: string) =>
  path.includes(":") ? ['must have no ":", which Docker cannot mount'] : undefined,
);

const NODES_OWN = /^\/(var|tmp|run|lib\/modules)?\/?$/;

const mount = z
  .strictObject({
    source: localPath.check(withoutColon).optional().describe("A folder or a file on the engine's machine."),
    volume: z
      .string()
      .regex(/^[a-z0-9][\w.-]+$/i, "must be the name of a Docker volume")
      .optional()
      .describe("A Docker volume, instead of `source`. It outlives the cluster."),
    path: absolutePath
      .check(withoutColon)
      .check(rule((path) => (NODES_OWN.test(path) ? ["is the node's own", "Mount a folder below it."] : undefined)))
      .describe("Where it appears in the node."),
    readOnly: z.boolean().optional().describe("The node cannot write to it."),
    propagation: z.enum(["rprivate", "rslave", "rshared"]).optional().describe("As in Docker."),
    relabel: z.enum(["z", "Z"]).optional().describe("For SELinux, as in Docker."),
  })
  .check(rule(({ source, volume }) => (!source === !volume ? ["needs either `source` or `volume`"] : undefined)));

const mounts = z.array(mount).max(100, "must list at most 100");

const cpus = z
  .union([z.number(), z.string()])
  .transform(Number)
  .check(rule((count) => (count >= 0.1 && count <= 1024 ? undefined : ["must be a number from 0.1 to 1024"])));

/** No error quotes a value, which may be a secret. */
const env = z
  .record(
    z.string().regex(/^[A-Za-z_]\w*$/, 'must be a variable\'s name: letters, digits and "_", and no digit first'),
    text,
  )
  .check(
    rule((all) => {
      const proxy = Object.keys(all).find((name) => /^(https?|no)_proxy$/i.test(name));
      return proxy
        ? [`${proxy} would also apply to the cluster's own traffic`, "Use `proxy`, which is for pulls only."]
        : undefined;
    }),
  );

const network = z
  .string()
  .regex(/^[a-z0-9][\w.-]*$/i, "must be the name of a Docker network")
  .check(
    rule((name) =>
      /^(host|none)$/.test(name)
        ? [
            `cannot be ${quote(name)}, since each node needs an address of its own`,
            "Leave it out, and publish `ports`.",
          ]
        : undefined,
    ),
  );

const hostAlias = z.strictObject({
  ip: z
    .string()
    .check(rule((ip) => (isIP(ip) || ip === "host-gateway" ? undefined : [`${quote(ip)} is not an IP address`])))
    .describe("An address, or `host-gateway` for the engine's machine."),
  hostnames: z.array(z.string().toLowerCase().pipe(domain)).min(1, "must list at least one").describe("Its names."),
});

export const settings = z
  .strictObject({
    host: host.describe("The engine. The default is `DOCKER_HOST`, or else the current Docker context."),
    certPath: localPath.describe("A folder with `ca.pem`, `cert.pem` and `key.pem`, for an engine that uses TLS."),
    image: nodeImage.describe(
      "The node image. The default is `QUORATE_NODE_IMAGE`, or else the version's `kindest/node`.",
    ),
    balancerImage: image.describe(
      "An image with `haproxy`. The default is `QUORATE_BALANCER_IMAGE`, or else HAProxy 3.0.",
    ),
    registryImage: image.describe(
      "For `localRegistry`. The default is `QUORATE_REGISTRY_IMAGE`, or else `registry:3`.",
    ),
    subnet: cidr(16, 26).describe("The containers' range. The default is a free /24."),
    network: network.describe(
      "A Docker network that the nodes also join, to reach its containers by name. It is made if it is missing.",
    ),
    hostAliases: z.array(hostAlias).max(100, "must list at most 100").describe("Names that nodes and pods resolve."),
    env: env.describe("Variables for every node's container and its services. Their values are masked."),
    containerdConfigPatches: z
      .array(z.string().check(rule(faultInPatch)))
      .describe("TOML to merge into each node's `/etc/containerd/config.toml`, in order."),
    mounts: mounts.describe("Folders, files or volumes to mount in every node."),
    cpus: cpus.describe("The most processors that each node may use."),
    memory: size.describe("The most memory that each node may use."),
  })
  .partial();

export const machineSettings = z
  .strictObject({
    mounts: mounts.describe("Mounts for this node, in addition to `driver.mounts`."),
    env: env.describe("Variables for this node, in addition to `driver.env`."),
    cpus: cpus.describe("Instead of `driver.cpus`."),
    memory: size.describe("Instead of `driver.memory`."),
  })
  .partial();

export const schemas = {
  name: "docker",
  supplies: "equipped",
  exposes: true,
  publishes: true,
  publishesUdp: true,
  ipv6: true,
  settings,
  machineSettings,
} satisfies DriverSchemas;

export type Settings = z.output<typeof settings>;
export type MachineSettings = z.output<typeof machineSettings>;
export type Mount = z.output<typeof mount>;

/** The settings in force on a node. Its own mount takes the place of the cluster's at the same path. */
export const settingsOf = (cluster: Settings, own: MachineSettings): Settings => ({
  ...cluster,
  env: { ...cluster.env, ...own.env },
  mounts: [...new Map([...(cluster.mounts ?? []), ...(own.mounts ?? [])].map((each) => [each.path, each])).values()],
  cpus: own.cpus ?? cluster.cpus,
  memory: own.memory ?? cluster.memory,
});
