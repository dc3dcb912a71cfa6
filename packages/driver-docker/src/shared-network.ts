// `driver.network`: a second network of the nodes, which other containers and clusters may be on too.
// The cluster's own traffic stays on its own network, since only there are the nodes' addresses fixed.
import type Docker from "dockerode";
import { tolerate } from "./engine.ts";
import { SHARED_LABEL } from "./names.ts";
import { bridgeOptions } from "./network.ts";

/** By its whole name: the engine's own look-up would also take a name such as `db` for the start of an id. */
const find = async (docker: Docker, name: string): Promise<Docker.NetworkInspectInfo | undefined> =>
  (await docker.listNetworks()).find(({ Name }) => Name === name);

/** Creates the network if it does not exist, and returns its id. */
export async function ensureSharedNetwork(docker: Docker, name: string): Promise<string> {
  const found = await find(docker, name);
  if (found) return found.Id;
  const options = { Name: name, CheckDuplicate: true, Labels: { [SHARED_LABEL]: "" } };
  // Another cluster may make it at the same moment.
  await docker.createNetwork({ ...options, Options: await bridgeOptions(docker) }).catch(tolerate(409));
  return (await find(docker, name))?.Id ?? name;
}

/** Attaches a node that does not run. It may refer to an earlier network of that name, which was pruned. */
export async function join(docker: Docker, node: Docker.ContainerInspectInfo, name: string, id: string): Promise<void> {
  const { NetworkID } = node.NetworkSettings.Networks[name] ?? {};
  if (NetworkID === "" || NetworkID === id || NetworkID === name) return;
  // From Docker 28, the priority keeps the default route on the cluster's own network.
  const EndpointConfig = { GwPriority: -1 } as Docker.EndpointSettings;
  await docker.getNetwork(name).connect({ Container: node.Id, EndpointConfig });
}

/** Removes the network only if Quorate made it, and no container is on it, not even a stopped one. */
export async function releaseSharedNetwork(docker: Docker, name: string): Promise<void> {
  const found = await find(docker, name);
  if (found?.Labels?.[SHARED_LABEL] === undefined) return;
  const containers = await docker.listContainers({ all: true });
  if (containers.some(({ NetworkSettings }) => NetworkSettings?.Networks?.[name])) return;
  // 403 and 409: a container has just joined it.
  await docker
    .getNetwork(found.Id)
    .remove()
    .catch(tolerate(403, 404, 409));
}
