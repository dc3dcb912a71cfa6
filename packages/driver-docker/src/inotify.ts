// All of a user's processes on a kernel share one limit of inotify instances, and so do all nodes on an engine.
import { type MachineRequest, type Problem, problem } from "@quorate/sdk";
import type Docker from "dockerode";
import type { EngineInfo } from "./engine.ts";
import { INOTIFY_LABEL, MACHINE_LABEL, owns } from "./names.ts";
import { type Facts, total } from "./preflight.ts";

/** A machine's needs are those of cgroup v2. On v1, containerd takes no instance for each container. */
const SHARE_ON_CGROUP_V1 = 0.75;
/** With this many to spare, what else runs on the engine's machine is not worth counting. */
const AMPLE = 512;

export const inotifyNeed = ({ needs }: MachineRequest, info: EngineInfo): number =>
  Math.ceil(needs.inotifyInstances * (info.CgroupVersion === "1" ? SHARE_ON_CGROUP_V1 : 1));

/** What running nodes are expected to take. One that has only just booted has yet to. */
export const inotifyOfNodes = (containers: readonly Docker.ContainerInfo[]): number =>
  total(containers.map(({ State, Labels }) => (State === "running" ? Number(Labels[INOTIFY_LABEL] ?? 0) : 0)));

export const raiseInotify = (needed: number): string =>
  `On the engine's machine or VM, run: sudo sysctl fs.inotify.max_user_instances=${Math.max(512, 2 ** Math.ceil(Math.log2(needed * 2)))}`;

/** `countOpen` counts the instances that are open on the engine's machine, the nodes' among them. */
export async function inotifyProblems(
  { fleet, info, containers }: Facts,
  limit: number,
  countOpen: () => Promise<number>,
): Promise<Problem[]> {
  const running = containers.filter(({ State, Labels }) => State === "running" && owns(fleet.cluster, Labels));
  const starting = fleet.machines.filter(({ name }) => !running.some(({ Labels }) => Labels[MACHINE_LABEL] === name));
  const needed = total(starting.map((machine) => inotifyNeed(machine, info)));
  const ofNodes = inotifyOfNodes(containers);
  if (needed === 0 || ofNodes + needed + AMPLE <= limit) return [];
  const inUse = Math.max(ofNodes, await countOpen());
  if (inUse + needed <= limit) return [];
  const nodes = starting.length === 1 ? "1 node needs" : `${starting.length} nodes need`;
  const message = `${nodes} about ${needed} inotify instances, and the engine's kernel allows ${limit}, of which ${inUse} are in use`;
  return [problem("inotify-limit", message, raiseInotify(inUse + needed))];
}
