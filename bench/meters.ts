import { readFileSync, statfsSync } from "node:fs";
import { cpus } from "node:os";

/** Linux reports CPU time to programs in these, whatever its own tick is. */
const TICKS_A_SECOND = 100;

export interface Sample {
  readonly seconds: number;
  readonly cpu: number;
}

/** Of the whole machine, since a cluster's work is spread over containers. */
const machineCpu = (): number =>
  cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0) / 1000;

export async function time(work: () => Promise<unknown>, cpu: () => number = machineCpu): Promise<Sample> {
  const [started, before] = [performance.now(), cpu()];
  await work();
  return { seconds: (performance.now() - started) / 1000, cpu: cpu() - before };
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function cpuOf(pids: readonly number[]): number {
  const times = pids.flatMap((pid) =>
    readFileSync(`/proc/${pid}/stat`, "utf8").replace(/.*\) /, "").split(" ").slice(11, 13),
  );
  return sum(times.map(Number)) / TICKS_A_SECOND;
}

export function megabytesUsedOn(folder: string): number {
  const { blocks, bfree, bsize } = statfsSync(folder);
  return ((blocks - bfree) * bsize) / 1e6;
}

export function megabytesOf(pids: readonly number[], when: "now" | "at most"): number {
  const field = when === "now" ? /VmRSS:\s*(\d+)/ : /VmHWM:\s*(\d+)/;
  return (sum(pids.map((pid) => Number(readFileSync(`/proc/${pid}/status`, "utf8").match(field)?.[1]))) * 1024) / 1e6;
}
