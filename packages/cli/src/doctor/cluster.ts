import { type Call, type ClusterStatus, type ClusterSummary, pastEndOfLife, run } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { type Machines, NODES_AT_ONCE } from "../node/command.ts";
import { EXPIRY_MARGIN_MS } from "../render/certificates.ts";
import { nounOf } from "../render/lines.ts";
import { headlineOf } from "../render/status.ts";
import { type Check, failed, failedBy, graded } from "./check.ts";
import { diskCheck, gradeOf } from "./machine.ts";

function certificateChecks({ name, certificates: [first] }: ClusterStatus): Check[] {
  if (!first) return [];
  const left = Date.parse(first.expiresAt) - Date.now();
  const message = `the first to expire is ${first.name}, on ${first.expiresAt.slice(0, 10)}`;
  return [graded("certificates", gradeOf(left, 0, EXPIRY_MARGIN_MS), message, `Run \`quorate certs renew ${name}\`.`)];
}

export function versionChecks({ name, kubernetesVersion }: ClusterSummary): Check[] {
  const past = pastEndOfLife(kubernetesVersion, name);
  return past ? [graded(`version of ${name}`, "warning", past.message, past.hint)] : [];
}

export function statusChecks(status: ClusterStatus): Check[] {
  const { name, phase, problems, notes, advice, operation } = status;
  const seeLogs = `See \`quorate logs ${name} NODE\` and \`quorate events ${name}\`.`;
  const busy = operation.state === "running";
  const state = busy || phase === "Stopped" || phase === "AwaitingNetwork" ? "warning" : "failed";
  const hint = busy
    ? `Follow its ${nounOf(operation.kind)} with \`quorate wait ${name}\`.`
    : (advice ?? status.paused?.hint ?? seeLogs);
  return [
    graded(name, phase === "Ready" ? "ok" : state, headlineOf(status), problems.length === 0 ? hint : undefined),
    // A cluster that is Ready can have problems too, such as snapshots that fail.
    ...problems.map((problem, index) => graded(name, state, problem, index === problems.length - 1 ? hint : undefined)),
    ...notes.map((note) => graded(name, "warning", note)),
    ...(operation.state === "failed" && operation.error
      ? [{ ...failed(`last ${nounOf(operation.kind)}`, operation.error), state: "warning" as const }]
      : []),
    ...certificateChecks(status),
    ...versionChecks(status),
  ];
}

/** A check for each node that is short of disk space, or a single `ok` if none is. */
export async function nodeDiskChecks({ nodes }: ClusterStatus, machines: Machines, call: Call): Promise<Check[]> {
  const running = nodes.filter(({ machine }) => machine === "running");
  const checks = await pLimit(NODES_AT_ONCE).map(running, async ({ name }) => {
    const argv = ["stat", "--file-system", "--format", "%a %S", "/var/lib"];
    return run(machines, name, { argv }, call).then((output) => {
      const [blocks = 0, size = 0] = String(output).split(" ").map(Number);
      return [
        diskCheck(name, blocks * size, "in /var/lib", "Free some space there, or the kubelet evicts pods.", 2 ** 31),
      ];
    }, failedBy(name));
  });
  const bad = checks.flat().filter(({ state }) => state !== "ok");
  return bad.length > 0 || running.length === 0 ? bad : [graded("nodes' disks", "ok", "each has 2 GiB or more free")];
}
