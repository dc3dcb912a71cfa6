// Which machines a cluster has, going by its containers and by the volumes that outlive them.
import type { FleetRequest, Isolation, Machine } from "@quorate/sdk";
import type Docker from "dockerode";
import { addressesOf, addressOf, type Cluster, MACHINE_LABEL, ownedBy } from "./names.ts";
import { subnetAround } from "./network.ts";
import { machineLabels } from "./node.ts";
import type { Settings } from "./settings.ts";
import { dataVolumes, type Volume } from "./volumes.ts";

export interface Inventory {
  readonly containers: readonly Docker.ContainerInfo[];
  readonly volumes: ReadonlyMap<string, Volume>;
}

export async function takeInventory(docker: Docker, cluster: Cluster): Promise<Inventory> {
  const [containers, volumes] = await Promise.all([
    docker.listContainers({ all: true, filters: ownedBy(cluster) }),
    dataVolumes(docker, cluster),
  ]);
  return { containers, volumes };
}

/** The subnet that the remaining machines had their addresses in, in case the network has been pruned. */
export function formerSubnet(fleet: FleetRequest<Settings>, { containers, volumes }: Inventory): string | undefined {
  if (volumes.size === 0) return undefined;
  const labelled = [...containers, ...volumes.values()].map(({ Labels }) => addressOf(Labels));
  const address = [...labelled, ...fleet.machines.map((machine) => machine.address)].find(Boolean);
  return fleet.settings.subnet ?? (address && subnetAround(address));
}

export function machinesIn(fleet: FleetRequest<Settings>, inventory: Inventory, isolation: Isolation): Machine[] {
  const whole = inventory.containers.flatMap(({ Labels, State }): Machine[] => {
    const name = Labels[MACHINE_LABEL];
    return name
      ? [{ name, state: State === "running" ? "running" : "stopped", ...addressesOf(Labels), isolation }]
      : [];
  });
  const subnet = formerSubnet(fleet, inventory);
  if (!subnet) return whole;
  const pruned = fleet.machines
    .filter(({ name }) => inventory.volumes.has(name) && !whole.some((machine) => machine.name === name))
    .map((machine): Machine => {
      const labels = machineLabels({ ...fleet, subnet }, machine);
      return { name: machine.name, state: "stopped", ...addressesOf(labels), isolation };
    });
  return [...whole, ...pruned];
}
