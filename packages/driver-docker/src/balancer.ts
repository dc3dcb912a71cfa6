import { type Call, type ExposeRequest, haproxyConfig, LOOPBACK } from "@quorate/sdk";
import type Docker from "dockerode";
import { HAPROXY, runHaproxy } from "./auxiliary.ts";
import { attached, findContainer } from "./container.ts";
import { balancerName, type Cluster, labelsOf } from "./names.ts";

interface BalancerRequest extends Omit<ExposeRequest, "machines"> {
  readonly cluster: Cluster;
  readonly address: string;
  readonly targets: readonly { readonly name: string; readonly address: string }[];
  image(): Promise<string>;
}

async function create(docker: Docker, request: BalancerRequest): Promise<Docker.ContainerInspectInfo> {
  const port = `${request.port}/tcp`;
  const container = await docker.createContainer({
    ...HAPROXY,
    name: balancerName(request.cluster),
    Image: await request.image(),
    Labels: labelsOf(request.cluster),
    ExposedPorts: { [port]: {} },
    // A port that the engine chose would change at each restart.
    ...attached(request.cluster, request.address, {
      PortBindings: { [port]: [{ HostIp: LOOPBACK, HostPort: String(request.localPort) }] },
    }),
  });
  return container.inspect();
}

export async function ensureBalancer(docker: Docker, request: BalancerRequest, call: Call): Promise<void> {
  const name = balancerName(request.cluster);
  const found = (await findContainer(docker, request.cluster, name, call)) ?? (await create(docker, request));
  await runHaproxy(docker, found, haproxyConfig({ ...request, bind: `:${request.port}`, mostConnections: 4000 }), call);
}
