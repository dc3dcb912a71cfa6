import { Flags } from "@oclif/core";
import { type EngineCluster, removeFromEngine, removeUnusedCaches } from "@quorate/driver-docker/doctor";
import { within } from "@quorate/sdk/internal";
import { EXIT } from "../command.ts";
import { describeChecks } from "../doctor/check.ts";
import { DiagnosticCommand, type Report } from "../doctor/command.ts";
import { describeOrphan } from "../doctor/orphans.ts";
import { optionalArg, yesFlag } from "../flags.ts";
import { onlyClusterIn } from "../only-cluster.ts";
import { agreeTo, tell } from "../render/terminal.ts";

const REMOVE_WITHIN_MS = 4 * 60_000;

/** A running orphan may belong to a daemon that this one cannot see, so it needs --running. */
const prunable = ({ orphans = [] }: Report, running: boolean): EngineCluster[] =>
  orphans.filter((orphan) => running || !orphan.running);

async function prune({ settings = {} }: Report, orphans: readonly EngineCluster[]): Promise<void> {
  for (const orphan of orphans) {
    await within(REMOVE_WITHIN_MS, undefined, (signal) =>
      removeFromEngine(settings, orphan, { signal, progress: tell }),
    );
    tell(`Removed ${orphan.name}.`);
  }
}

/** They hold no data, so nobody is asked. */
async function pruneCaches({ settings }: Report): Promise<string[]> {
  const removed = settings ? await removeUnusedCaches(settings) : [];
  for (const { image } of removed) tell(`Removed the image cache of ${image}.`);
  return removed.map(({ volume }) => volume);
}

export class Doctor extends DiagnosticCommand {
  static override summary = "Check this machine and a cluster, and say how to fix what is wrong.";
  static override description = "It exits 1 if a check fails. Warnings do not change the exit status.";
  static override examples = ["quorate doctor", "quorate doctor demo", "quorate doctor --prune"];
  static override args = {
    name: optionalArg("The cluster to check. The default is the only one, unless --driver or --prune is given."),
  };
  static override flags = {
    driver: Flags.string({
      summary: "Check for this driver. The default is the cluster's, or docker.",
      options: ["docker", "ssh", "vm"],
    }),
    prune: Flags.boolean({
      summary: "Remove unused image caches and, after asking, Docker's clusters that the daemon has no record of.",
    }),
    running: Flags.boolean({ summary: "Also prune such clusters that are still running.", dependsOn: ["prune"] }),
    ...yesFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Doctor);
    // An unreachable daemon is ignored here, since the checks report it.
    const onlyCluster = () => this.listClusters().then(onlyClusterIn, () => undefined);
    const name = args.name ?? (flags.driver || flags.prune ? undefined : await onlyCluster());
    const diagnose = (): Promise<Report> => this.diagnose(name, flags.driver);
    let report = await diagnose();
    let pruned = flags.prune ? prunable(report, flags.running) : [];
    if (pruned.length > 0 && !flags.yes) {
      await agreeTo(`Pruning destroys ${pruned.map(describeOrphan).join(", ")}, with all data`);
      // Check again: an orphan may have been started or adopted while the prompt was open.
      const agreed = pruned.map(({ id }) => id);
      report = await diagnose();
      pruned = prunable(report, flags.running).filter(({ id }) => agreed.includes(id));
    }
    await prune(report, pruned);
    const prunedCaches = flags.prune ? await pruneCaches(report) : [];
    const { checks, orphans = [] } = pruned.length + prunedCaches.length > 0 ? await diagnose() : report;
    const healthy = checks.every(({ state }) => state !== "failed");
    this.print({ healthy, checks, orphans, pruned, prunedCaches }, describeChecks(checks));
    if (!healthy) process.exitCode = EXIT.failed;
  }
}
