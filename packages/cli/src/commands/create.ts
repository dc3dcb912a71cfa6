import { Flags } from "@oclif/core";
import { driverDefaults } from "../drivers.ts";
import { Draft } from "../file/draft.ts";
import {
  DEFAULT_NAME,
  dockerFlags,
  fileFlag,
  mergeFlags,
  nameFlag,
  oneName,
  operationFlags,
  optionalArg,
  shapeFlags,
} from "../flags.ts";
import { ANSWER_WITHIN_MS, OperationCommand } from "../operation/command.ts";

export class Create extends OperationCommand {
  static override summary = "Create a cluster, wait until it is Ready, and add it to your kubeconfig.";
  static override description = "Flags override the file. Ctrl-C detaches, and the daemon carries on.";
  static override examples = [
    {
      description: "A cluster that survives the loss of any one server:",
      command: "quorate create demo --servers 3 --agents 1",
    },
    { description: "From a file:", command: "quorate create -f cluster.yaml" },
    {
      description: "With a port and a folder, as in k3d:",
      command: "quorate cluster create demo -a 1 -p 8080:80@loadbalancer -v ./src:/src@agent:0",
    },
    { description: "As in kind:", command: "quorate create cluster --name demo --config kind.yaml" },
    { description: "In the background:", command: "quorate create demo --detach && quorate wait demo" },
  ];
  static override args = {
    name: optionalArg("The cluster's name. The default is the file's, `KIND_CLUSTER_NAME`, or `default`."),
  };
  static override flags = {
    file: fileFlag(),
    name: nameFlag,
    ...shapeFlags,
    ...dockerFlags,
    ...mergeFlags,
    ...operationFlags,
    wait: Flags.boolean({ summary: "Accepted for kind and k3d: create always waits. A time after it is ignored." }),
    retain: Flags.boolean({
      aliases: ["no-rollback"],
      summary: "Accepted for kind and k3d: a failed create always keeps its machines. Also --no-rollback.",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Create);
    const name = oneName(args.name, flags.name) ?? (flags.file === undefined ? DEFAULT_NAME : undefined);
    const draft = await Draft.read(flags.file, { ...flags, name });
    const spec = await draft.check("new");
    const request = { spec, defaults: await driverDefaults(spec.driver?.name), timeoutMs: flags.timeout };
    const start = () => this.request("cluster.create", request, ANSWER_WITHIN_MS).catch(draft.rethrow);
    await this.perform(spec.name, start, { ...flags, draft });
  }
}
