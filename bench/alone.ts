// What has no counterpart in stock kubeadm.
import { type Operation, sleep } from "@quorate/sdk";
import { median, spread, type Verdict } from "./figures.ts";
import { cpuOf, megabytesOf, time } from "./meters.ts";
import type { Operator } from "./operator.ts";
import { NAME } from "./sides.ts";

const CREATES = 20;
const COMMANDS = 41;
const IDLE_MS = 120_000;
const CONTROL_PLANE = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];

/** The kubelet keeps a log for each run of a container. */
async function restartsOn(operator: Operator, node: string): Promise<number> {
  const pattern = `/var/log/pods/kube-system_{${CONTROL_PLANE.join()}}-*/*/*.log`;
  const logs = await operator.quorate("exec", NAME, node, "--", "bash", "-c", `ls ${pattern}`);
  return logs.trim().split("\n").length - CONTROL_PLANE.length;
}

export async function inARow(operator: Operator): Promise<Verdict[]> {
  const times: number[] = [];
  let restarts = 0;
  for (let count = 1; count <= CREATES; count++) {
    // A create that does not end Ready fails, and the benchmark with it.
    const { seconds } = await time(() => operator.quorate("create", NAME, "--servers", "3"));
    times.push(seconds);
    for (const number of [1, 2, 3]) restarts += await restartsOn(operator, `server-${number}`);
    console.error(`Create ${count} of ${CREATES}: ${seconds.toFixed(1)} s`);
    await operator.quorate("delete", NAME, "--yes");
  }
  const value = Math.max(...times) / median(times);
  return [
    { what: `The slowest of ${CREATES} creates, against the median`, value, atMost: 1.4, detail: spread(times, "s") },
    { what: "Control-plane containers restarted in them", value: restarts, atMost: 0 },
  ];
}

export async function atRest(operator: Operator): Promise<Verdict[]> {
  await operator.quorate("create", NAME, "--servers", "3");
  const applies: number[] = [];
  const apply = async (): Promise<void> => {
    const { operation } = await operator.json<{ operation: Operation }>("apply", NAME);
    if (operation.steps > 0) throw new Error(`\`apply\` took ${operation.steps} steps on a new cluster`);
  };
  while (applies.length < 5) applies.push((await time(apply)).seconds);

  for (const other of [2, 3]) await operator.quorate("create", `${NAME}-${other}`);
  const pids = await operator.daemonPids();
  const idle = await time(
    () => sleep(IDLE_MS),
    () => cpuOf(pids),
  );
  return [
    {
      what: "`apply` with nothing to change",
      value: median(applies),
      atMost: 2,
      unit: " s",
      detail: spread(applies, "s"),
    },
    { what: "The idle daemon's memory, with 3 clusters", value: megabytesOf(pids, "now"), atMost: 150, unit: " MB" },
    { what: "Its share of a core", value: (100 * idle.cpu) / idle.seconds, atMost: 1, unit: "%" },
  ];
}

export async function startUp(operator: Operator): Promise<Verdict[]> {
  await operator.quorate("daemon", "start");
  const [node, list]: [number[], number[]] = [[], []];
  while (list.length < COMMANDS) {
    node.push(1000 * (await time(() => operator.run(process.execPath, "-e", "0"))).seconds);
    list.push(1000 * (await time(() => operator.quorate("list"))).seconds);
  }
  const detail = `${spread(list, "ms")} against ${spread(node, "ms")}`;
  return [{ what: "`quorate list`, against `node -e 0`", value: median(list) / median(node), atMost: 3.5, detail }];
}
