import { Flags } from "@oclif/core";
import { removeFromEngine } from "@quorate/driver-docker/doctor";
import { within } from "@quorate/sdk/internal";
import { EXIT } from "../command.ts";
import { describeChecks } from "../doctor/check.ts";
import { ExaminingCommand, type Report } from "../doctor/command.ts";
import { describeOrphan } from "../doctor/orphans.ts";
import { operationFlags, optionalNameArg } from "../flags.ts";
import { agreeTo, tell } from "../render/terminal.ts";

const REMOVE_WITHIN_MS = 4 * 60_000;

async function prune({ orphans = [], settings = {} }: Report, yes: boolean): Promise<void> {
  if (!yes) await agreeTo(`Pruning destroys ${orphans.map(describeOrphan).join(", ")}, with all data`);
  for (const orphan of orphans) {
    await within(REMOVE_WITHIN_MS, undefined, (signal) =>
      removeFromEngine(settings, orphan, { signal, progress: tell }),
    );
    tell(`Removed ${orphan.name}.`);
  }
}

export class Doctor extends ExaminingCommand {
  static override summary = "Check this machine, and a cluster if you name one, and say how to fix what is wrong.";
  static override description = "It exits 1 if a check fails. A warning is no failure.";
  static override examples = ["quorate doctor", "quorate doctor demo", "quorate doctor --prune"];
  static override args = { name: optionalNameArg("A cluster to check too.") };
  static override flags = {
    driver: Flags.string({
      summary: "Check for this driver. The default is the cluster's, or docker.",
      options: ["docker", "ssh", "vm"],
    }),
    prune: Flags.boolean({ summary: "Remove what clusters with no record have left in Docker, after asking." }),
    yes: operationFlags.yes,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Doctor);
    const before = await this.examine(args.name, flags.driver);
    const pruned = (flags.prune && before.orphans) || [];
    if (pruned.length > 0) await prune(before, flags.yes);
    const { checks, orphans = [] } = pruned.length > 0 ? await this.examine(args.name, flags.driver) : before;
    const healthy = checks.every(({ state }) => state !== "failed");
    this.print({ healthy, checks, orphans, pruned }, describeChecks(checks));
    if (!healthy) process.exitCode = EXIT.failed;
  }
}
