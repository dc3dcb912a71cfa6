import { archiveOf, type Call, type Endpoint, type ExposeRequest, haproxyConfig, LOOPBACK } from "@quorate/sdk";
import type Docker from "dockerode";
import { type Context, HAPROXY, runHaproxy } from "./auxiliary.ts";
import { attached, findContainer } from "./container.ts";
import { balancerName, labelsOf } from "./names.ts";
import { balancerAddress } from "./network.ts";

const CERTIFICATE_PATH = "/quorate-health.pem";

async function create(context: Context, request: ExposeRequest): Promise<Docker.ContainerInspectInfo> {
  const { docker, cluster, subnet } = context;
  const port = `${request.port}/tcp`;
  const container = await docker.createContainer({
    ...HAPROXY,
    name: balancerName(cluster),
    Image: await context.balancerImage(),
    Labels: labelsOf(cluster),
    ExposedPorts: { [port]: {} },
    // A port that the engine chose would change at each restart.
    ...attached(context, balancerAddress(subnet), {
      PortBindings: { [port]: [{ HostIp: LOOPBACK, HostPort: String(request.localPort) }] },
    }),
  });
  return container.inspect();
}

export async function ensureBalancer(context: Context, request: ExposeRequest, call: Call): Promise<Endpoint> {
  const { docker, cluster, subnet } = context;
  const targets = request.machines.map((name) => ({ name, address: context.addressOf(name) }));
  const { healthCertificate: content } = request;
  const certificateFile = content && CERTIFICATE_PATH;
  const config = haproxyConfig({
    ...request,
    targets,
    certificateFile,
    bind: `:${request.port}`,
    mostConnections: 4000,
  });
  const found = (await findContainer(docker, cluster, balancerName(cluster), call)) ?? (await create(context, request));
  if (content) {
    const archive = await archiveOf([{ path: CERTIFICATE_PATH, content, mode: 0o644 }]);
    await docker.getContainer(found.Id).putArchive(archive, { path: "/" });
  }
  await runHaproxy(docker, found, config, call);
  return { host: balancerAddress(subnet), port: request.port };
}
