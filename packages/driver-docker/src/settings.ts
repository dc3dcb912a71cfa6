import { cidr, type DriverSchemas, localPath, quote, rule } from "@quorate/sdk";
import { z } from "zod";

export { settingsFromEnvironment } from "./environment.ts";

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
  .regex(/^[a-z0-9][\w.:/-]*(@sha256:[0-9a-f]{64})?$/i, "must be an image such as kindest/node:v1.34.3");

export const settings = z
  .strictObject({
    host: host.describe("The engine. The default is `DOCKER_HOST`, or else the current Docker context."),
    certPath: localPath.describe("A folder with `ca.pem`, `cert.pem` and `key.pem`, for an engine that uses TLS."),
    image: image.describe("The node image. The default is `QUORATE_NODE_IMAGE`, or else the version's `kindest/node`."),
    balancerImage: image.describe(
      "An image with `haproxy`. The default is `QUORATE_BALANCER_IMAGE`, or else HAProxy 3.0.",
    ),
    subnet: cidr(16, 26).describe("The containers' range. The default is a free /24."),
  })
  .partial();

export const machineSettings = z.strictObject({});

export const schemas = {
  name: "docker",
  supplies: "equipped",
  exposes: true,
  settings,
  machineSettings,
} satisfies DriverSchemas;

export type Settings = z.output<typeof settings>;
