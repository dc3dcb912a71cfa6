import { Flags } from "@oclif/core";
import { refusal, type Spec } from "@quorate/sdk/internal";
import { withoutNewAddons } from "../compat/implied-addons.ts";
import { driverDefaults } from "../drivers.ts";
import { Draft } from "../file/draft.ts";
import { allowEvenFlag, fileFlag, mergeFlags, noSnapshotFlag, optionalArg, plannedFlags } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";

export class Apply extends PlannedCommand {
  static override summary = "Create a cluster from a file, or bring an existing one in line with it.";
  static override description =
    "A key that the file omits keeps its current value. To remove one, set it to `[]`, `{}` or `false`. With no file, it applies the stored spec: that finishes a failed create, and starts stopped machines.";
  static override examples = [
    { description: "See what would change:", command: "quorate apply -f cluster.yaml --dry-run" },
    { description: "Change it:", command: "quorate apply -f cluster.yaml" },
    { description: "Resume after a failure:", command: "quorate apply demo" },
  ];
  static override args = {
    name: optionalArg("The cluster's name. The default is the file's, or else the only cluster."),
  };
  static override flags = {
    file: fileFlag(),
    whole: Flags.boolean({ summary: "Put each key that the file omits back to its default.", dependsOn: ["file"] }),
    digest: Flags.string({
      summary: "Agree to the plan with this `digest`, from `--dry-run --json`, and refuse any other.",
      helpValue: "DIGEST",
      exclusive: ["yes", "dry-run"],
    }),
    ...noSnapshotFlag,
    ...allowEvenFlag,
    ...mergeFlags,
    ...plannedFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Apply);
    const draft = await Draft.read(flags.file, { ...flags, name: args.name });
    const spec = await (draft.file ? this.written(draft) : this.stored(args.name ?? (await this.onlyCluster())));
    const wanted = { spec, whole: flags.whole, defaults: draft.file && (await driverDefaults(spec.driver?.name)) };
    await this.runPlanned("apply", spec.name, wanted, { ...flags, draft });
  }

  private async written(draft: Draft): Promise<Spec> {
    const spec = await draft.check("any");
    const exists = draft.file?.impliesAddons && (await this.summaryOf(spec.name));
    return exists ? withoutNewAddons(spec, await this.storedSpec(spec.name)) : spec;
  }

  private async stored(name: string): Promise<Spec> {
    if (/\.(ya?ml|json)$/.test(name))
      throw refusal("usage", `${name} is not a cluster's name`, `For a file, use \`quorate apply -f ${name}\`.`);
    return this.storedSpec(name);
  }
}
