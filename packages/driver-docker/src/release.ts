import { type Call, waitFor } from "@quorate/sdk";
import type Docker from "dockerode";
import { engineSaid, tolerate } from "./engine.ts";
import { type Cluster, type Labels, MACHINE_LABEL, ownedBy } from "./names.ts";

/** Containers that someone else attached to the network are disconnected, and not removed. */
async function removeNetwork(network: Docker.Network): Promise<void> {
  const { Containers = {} } = await network.inspect();
  for (const Container of Object.keys(Containers)) await network.disconnect({ Container, Force: true });
  await network.remove();
}

/** Removes what is labelled with the cluster's id, and returns whether there was anything. */
async function sweep(docker: Docker, cluster: Cluster, machines: readonly string[] | "all"): Promise<boolean> {
  const filters = ownedBy(cluster);
  const leaving = ({ Labels }: { Labels?: Labels }): boolean =>
    machines === "all" || machines.includes(Labels?.[MACHINE_LABEL] ?? "");

  const containers = (await docker.listContainers({ all: true, filters })).filter(leaving);
  await Promise.all(
    containers.map(({ Id }) => docker.getContainer(Id).remove({ force: true, v: true }).catch(tolerate(404))),
  );
  const volumes = ((await docker.listVolumes({ filters })).Volumes ?? []).filter(leaving);
  await Promise.all(volumes.map(({ Name }) => docker.getVolume(Name).remove().catch(tolerate(404))));
  const networks = machines === "all" ? await docker.listNetworks({ filters }) : [];
  await Promise.all(networks.map(({ Id }) => removeNetwork(docker.getNetwork(Id)).catch(tolerate(404))));
  return containers.length + volumes.length + networks.length > 0;
}

/** Repeats until nothing is found, since Docker finishes creating a container even if its caller has died. */
export async function release(
  docker: Docker,
  cluster: Cluster,
  machines: readonly string[] | "all",
  call: Call,
): Promise<void> {
  await docker.ping();
  await waitFor("Docker to remove the machines", call, async () => {
    try {
      while (await sweep(docker, cluster, machines)) call.signal.throwIfAborted();
    } catch (error) {
      throw new Error(engineSaid(error));
    }
  });
}
