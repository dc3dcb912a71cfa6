// Why a cluster's missing machines cannot be made on an engine. No I/O.
import { type FleetRequest, gibibytes, mebibytesIn, overlaps, type Problem, prefixOf, problem } from "@quorate/sdk";
import type Docker from "dockerode";
import { type EngineInfo, hasSecurityOption } from "./engine.ts";
import { balancerName, containerName, ID_LABEL, MACHINE_LABEL, NAME_LABEL, networkName, owns } from "./names.ts";
import { DEFAULT_PREFIX, lastSlot, subnetsOf } from "./network.ts";
import { type MachineSettings, type Settings, settingsOf } from "./settings.ts";

export interface Facts {
  readonly fleet: FleetRequest<Settings, MachineSettings>;
  readonly info: EngineInfo;
  readonly containers: readonly Docker.ContainerInfo[];
  readonly networks: readonly Docker.NetworkInspectInfo[];
}

export const total = (numbers: readonly number[]): number => numbers.reduce((sum, number) => sum + number, 0);
export const nameOf = (container: Docker.ContainerInfo): string => container.Names[0]?.slice(1) ?? container.Id;

export function* engineSuitability({ info }: Pick<Facts, "info">): Generator<Problem> {
  if (info.OSType !== "linux") {
    yield problem("docker-unsuitable", `The engine runs ${info.OSType} containers`, "Switch it to Linux containers.");
  } else if (info.CgroupVersion === undefined) {
    yield problem(
      "docker-unsuitable",
      `Docker ${info.ServerVersion} cannot give a container its own cgroups`,
      "Use 20.10 or later.",
    );
  } else if (
    hasSecurityOption(info, "rootless") &&
    !(info.CgroupVersion === "2" && info.MemoryLimit && info.PidsLimit && info.CPUShares)
  ) {
    const hint = "Use cgroup v2, and set `Delegate=yes` for user@.service.";
    yield problem("docker-unsuitable", "The rootless engine lacks the cpu, memory or pids cgroup controller", hint);
  }
}

function* leftovers({ fleet: { cluster, machines }, containers, networks }: Facts): Generator<Problem> {
  const wanted = [balancerName(cluster), ...machines.map(({ name }) => containerName(cluster, name))];
  const twice = wanted.find((name, index) => wanted.indexOf(name) !== index);
  if (twice) yield problem("name-taken", `Two containers would be named ${twice}`, "Rename the node.");

  const foreign = containers.filter(({ Labels }) => !owns(cluster, Labels));
  const earlier = foreign
    .filter(({ Labels }) => Labels[NAME_LABEL] === cluster.name && Labels[ID_LABEL])
    .map(nameOf)
    .sort();
  const unmanaged = foreign.map(nameOf).filter((name) => wanted.includes(name) && !earlier.includes(name));
  const network = networks.find(({ Name, Labels }) => Name === networkName(cluster) && !owns(cluster, Labels))?.Name;
  if (earlier.length > 0 || network) {
    const things = [earlier.length > 0 && `the containers ${earlier.join(", ")}`, network && `the network ${network}`];
    const commands = [
      earlier.length > 0 && `docker rm -fv ${earlier.join(" ")}`,
      network && `docker network rm ${network}`,
    ];
    yield problem(
      "leftovers",
      `Another cluster named "${cluster.name}", which this daemon does not know, left ${things.filter(Boolean).join(" and ")}`,
      `Choose another name, or take it over with \`quorate adopt\`. Or, if no other QUORATE_HOME still uses them, remove them: ${commands.filter(Boolean).join(" && ")}`,
    );
  }
  if (unmanaged.length > 0) {
    const hint = `Choose another name, or free those names with \`docker rename\` or: docker rm -fv ${unmanaged.join(" ")}`;
    yield problem("name-taken", `Containers that are not this cluster's have the names ${unmanaged.join(", ")}`, hint);
  }
}

function* addresses({ fleet: { cluster, settings, machines, reservedRanges }, networks }: Facts): Generator<Problem> {
  const { subnet } = settings;
  const room = lastSlot(subnet ? prefixOf(subnet) : DEFAULT_PREFIX);
  if (machines.some(({ slot }) => slot > room)) {
    const hint = "Use fewer nodes, or give a new cluster a larger `driver.subnet`.";
    yield problem("no-subnet", `The cluster's Docker network has room for ${room} nodes, not ${machines.length}`, hint);
  }
  const joined = networks.filter(({ Name }) => Name === settings.network).flatMap(subnetsOf);
  const hidden = joined.find((range) => reservedRanges.some((reserved) => overlaps(range, reserved)));
  if (hidden)
    yield problem(
      "no-subnet",
      `The network ${settings.network} has the range ${hidden}, which overlaps that of the cluster's pods or Services`,
      "Choose another `network.podCIDR` or `network.serviceCIDR`.",
    );
  const others = networks.filter(({ Labels }) => !owns(cluster, Labels)).flatMap(subnetsOf);
  const clash = subnet && [...reservedRanges, ...others].find((range) => overlaps(range, subnet));
  if (clash) {
    const owner = reservedRanges.includes(clash) ? "the cluster's pods or Services use" : "another Docker network has";
    yield problem(
      "no-subnet",
      `driver.subnet ${subnet} overlaps ${clash}, which ${owner}`,
      "Choose another, or leave it out.",
    );
  }
}

/** For the engine, its operating system and the auxiliary containers. */
export const ENGINE_MEMORY_BYTES = 512 * 2 ** 20;
export const MORE_MEMORY =
  "Use fewer nodes, or give the engine more (Docker Desktop: Settings, Resources. Colima: `colima start --memory 4`).";

function* memory({ fleet: { cluster, machines }, info, containers }: Facts): Generator<Problem> {
  const made = containers.filter(({ Labels }) => owns(cluster, Labels)).map(({ Labels }) => Labels[MACHINE_LABEL]);
  // Replacing a node takes no more than the cluster had, so a tight fit does not stop a repair.
  const grows = machines.some(({ name, address }) => !address && !made.includes(name));
  const needed = total(machines.map(({ needs }) => needs.memoryBytes));
  if (needed + (grows ? ENGINE_MEMORY_BYTES : 0) <= info.MemTotal) return;
  const nodes = machines.length === 1 ? "1 node needs" : `${machines.length} nodes need`;
  const has = `the engine has ${gibibytes(info.MemTotal)}, of which it needs ${gibibytes(ENGINE_MEMORY_BYTES)} itself`;
  yield problem("low-memory", `${nodes} about ${gibibytes(needed)} of memory, and ${has}`, MORE_MEMORY);
}

function* limits({ fleet, info }: Facts): Generator<Problem> {
  for (const { name, needs, settings } of fleet.machines) {
    const { memory, cpus = 0 } = settingsOf(fleet.settings, settings);
    if (memory && mebibytesIn(memory) * 2 ** 20 < needs.memoryBytes)
      yield problem(
        "low-memory",
        `${name} needs about ${gibibytes(needs.memoryBytes)}, and its limit is ${memory}`,
        "Raise its `memory`.",
      );
    if (cpus > info.NCPU)
      yield problem("docker-unsuitable", `The engine has ${info.NCPU} processors, not ${cpus}`, "Lower `cpus`.");
  }
}

export const engineProblems = (facts: Facts): Problem[] =>
  [engineSuitability, leftovers, addresses, memory, limits].flatMap((check) => [...check(facts)]);
