import { Flags } from "@oclif/core";
import { refusal, type Spec } from "@quorate/sdk/internal";
import { driverDefaults } from "../drivers.ts";
import { Draft } from "../file/draft.ts";
import { allowEvenFlag, contextFlag, dryRunFlag, FILE_FLAG, operationFlags, optionalNameArg } from "../flags.ts";
import { explainedBy, OperationCommand } from "../operation/command.ts";
import { describePlan } from "../render/status.ts";

export class Apply extends OperationCommand {
  static override summary = "Create a cluster from a file, or bring an existing one in line with it.";
  static override description =
    "With no file, it applies the stored spec: that finishes a failed create, and starts stopped machines.";
  static override examples = [
    { description: "See the steps first:", command: "quorate apply -f cluster.yaml --dry-run" },
    { description: "Take them:", command: "quorate apply -f cluster.yaml" },
    { description: "Carry on after a failure:", command: "quorate apply demo" },
  ];
  static override args = {
    name: optionalNameArg("The cluster's name. The default is the file's, or else the only cluster."),
  };
  static override flags = {
    file: Flags.string(FILE_FLAG),
    ...dryRunFlag,
    ...allowEvenFlag,
    ...contextFlag,
    ...operationFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Apply);
    const file =
      flags.file === undefined ? undefined : await (await import("../file/read.ts")).readClusterFile(flags.file);
    const draft = new Draft(file, { ...flags, name: args.name });
    const spec = await (file ? draft.check("any") : this.stored(args.name ?? (await this.onlyCluster())));
    const wanted = { spec, defaults: file && (await driverDefaults(spec.driver?.name)) };
    const client = await this.daemon();
    const credentials = await this.credentials(spec.name);
    const plan = () => credentials.using(() => client.request("cluster.plan", wanted).catch(explainedBy(draft)));
    if (flags["dry-run"]) return plan().then((reply) => this.print(reply, describePlan(reply)));

    const apply = (confirm?: string) =>
      client.request("cluster.apply", { ...wanted, confirm, timeoutMs: flags.timeout }).catch(explainedBy(draft));
    const confirmed = () => this.confirming(spec.name, apply, flags.yes, async () => describePlan(await plan()));
    await this.perform(spec.name, async () => (await confirmed()).operation, {
      ...flags,
      keepsContext: file?.keepsContext,
    });
  }

  private async stored(name: string): Promise<Spec> {
    if (/\.(ya?ml|json)$/.test(name))
      throw refusal("usage", `${name} is not a cluster's name`, `For a file, use \`quorate apply -f ${name}\`.`);
    return (await (await this.daemon()).request("cluster.spec", { name })).spec;
  }
}
