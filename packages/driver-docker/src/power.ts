// Stopping and starting containers. No call is aborted, since Docker could still finish it after the next one.
import { type Call, failure, type Power } from "@quorate/sdk";
import type Docker from "dockerode";
import { startAuxiliary } from "./auxiliary.ts";
import { awaitBoot, startNode } from "./boot.ts";
import { findContainer } from "./container.ts";
import { tolerate } from "./engine.ts";
import {
  balancerName,
  type Cluster,
  containerName,
  MACHINE_LABEL,
  ownedBy,
  owns,
  portsName,
  registryName,
  udpPortsName,
} from "./names.ts";

/** systemd would wait 90 s for a pod that ignores SIGTERM, and CoreDNS alone lingers for 5 s. */
const SHUT_DOWN_SECONDS = 2;
/** The signal that shuts systemd down. SIGTERM would make it re-execute itself. */
const SHUT_DOWN = "SIGRTMIN+3";

/** After `stop`, the restart policy leaves the container stopped, also when Docker restarts. */
async function stop(docker: Docker, id: string, signal: string, t: number): Promise<void> {
  await docker.getContainer(id).stop({ signal, t }).catch(tolerate(304));
}

/** Inspects each container: the list can lag, so two machines that stop together could each see the other running. */
async function anyMachineRuns(docker: Docker, cluster: Cluster): Promise<boolean> {
  const containers = await docker.listContainers({ filters: ownedBy(cluster) });
  const machines = containers.filter(({ Labels }) => Labels[MACHINE_LABEL]);
  const found = await Promise.all(machines.map(({ Id }) => docker.getContainer(Id).inspect().catch(tolerate(404))));
  return found.some((machine) => machine?.State.Running);
}

async function auxiliariesOf(docker: Docker, cluster: Cluster, call: Call): Promise<Docker.ContainerInspectInfo[]> {
  const named = [balancerName, portsName, udpPortsName, registryName].map((nameOf) =>
    docker.getContainer(nameOf(cluster)).inspect({ abortSignal: call.signal }).catch(tolerate(404)),
  );
  return (await Promise.all(named)).flatMap((found) => (found && owns(cluster, found.Config.Labels) ? [found] : []));
}

/** The auxiliary containers stop with the last machine, and start with the first. */
export async function setPower(
  docker: Docker,
  { cluster, patience }: { readonly cluster: Cluster; readonly patience: number },
  machine: string,
  state: Power,
  call: Call,
): Promise<void> {
  const found = await findContainer(docker, cluster, containerName(cluster, machine), call);
  if (!found && state !== "on") return;
  if (!found) throw failure("machine-down", `${machine}'s container is gone`);
  if (state === "cut") return stop(docker, found.Id, "SIGKILL", 0);

  const auxiliaries = await auxiliariesOf(docker, cluster, call);
  if (state === "off") {
    await stop(docker, found.Id, SHUT_DOWN, Math.ceil(SHUT_DOWN_SECONDS * patience));
    if (!(await anyMachineRuns(docker, cluster)))
      for (const { Id } of auxiliaries) await stop(docker, Id, "SIGKILL", 0);
    return;
  }
  await startNode(docker, found);
  for (const each of auxiliaries) if (each.State.Status === "exited") await startAuxiliary(docker, each);
  await awaitBoot(docker.getContainer(found.Id), call);
}
