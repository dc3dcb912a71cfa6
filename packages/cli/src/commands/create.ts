import { Flags } from "@oclif/core";
import { driverDefaults } from "../drivers.ts";
import { Draft } from "../file/draft.ts";
import { contextFlag, FILE_FLAG, operationFlags, optionalNameArg, shapeFlags } from "../flags.ts";
import { explainedBy, OperationCommand } from "../operation/command.ts";

export class Create extends OperationCommand {
  static override summary = "Create a cluster, wait until it is Ready, and add it to your kubeconfig.";
  static override description = "Flags override the file. Ctrl-C detaches, and the daemon carries on.";
  static override examples = [
    {
      description: "A cluster that survives the loss of any one server:",
      command: "quorate create demo --servers 3 --agents 1",
    },
    { description: "From a file:", command: "quorate create -f cluster.yaml" },
    { description: "In the background:", command: "quorate create demo --detach && quorate wait demo" },
  ];
  static override args = { name: optionalNameArg("The cluster's name. The default is the file's, or else `default`.") };
  static override flags = { file: Flags.string(FILE_FLAG), ...shapeFlags, ...contextFlag, ...operationFlags };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Create);
    const file =
      flags.file === undefined ? undefined : await (await import("../file/read.ts")).readClusterFile(flags.file);
    const draft = new Draft(file, { ...flags, name: args.name ?? (file ? undefined : "default") });
    const spec = await draft.check("new");
    const request = { spec, defaults: await driverDefaults(spec.driver?.name), timeoutMs: flags.timeout };
    const client = await this.daemon();
    await this.perform(
      spec.name,
      async () => (await client.request("cluster.create", request).catch(explainedBy(draft))).operation,
      flags,
    );
  }
}
