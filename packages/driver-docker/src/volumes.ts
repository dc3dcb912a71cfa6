// A machine's /var outlives its container, which `docker container prune` removes once it is stopped.
import type Docker from "dockerode";
import { type Cluster, containerName, MACHINE_LABEL, ownedBy } from "./names.ts";

export type Volume = Docker.VolumeInspectInfo & { readonly CreatedAt?: string };

/** Each machine's newest volume, by the machine's name. A machine that was recreated may have left an older one. */
export async function dataVolumes(docker: Docker, cluster: Cluster): Promise<Map<string, Volume>> {
  const volumes: Volume[] = (await docker.listVolumes({ filters: ownedBy(cluster) })).Volumes ?? [];
  const madeAt = ({ CreatedAt = "" }: Volume): number => Date.parse(CreatedAt);
  return new Map(
    volumes
      .toSorted((a, b) => madeAt(a) - madeAt(b))
      .flatMap((volume) => (volume.Labels[MACHINE_LABEL] ? [[volume.Labels[MACHINE_LABEL], volume]] : [])),
  );
}

/** For Podman, which drops the labels of a volume that a mount makes. The id keeps it from any later cluster. */
export async function createDataVolume(
  docker: Docker,
  cluster: Cluster,
  machine: string,
  Labels: Record<string, string>,
): Promise<string> {
  const Name = `${containerName(cluster, machine)}-${cluster.id}`;
  await docker.createVolume({ Name, Labels });
  return Name;
}
