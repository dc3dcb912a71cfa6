import { Flags } from "@oclif/core";
import { refusal } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { nameArg } from "../flags.ts";
import { timelineOf } from "../operation/timeline.ts";
import { describeTimeline } from "../render/timeline.ts";

const COLUMNS_OF_A_PIPE = 100;

export class Timeline extends QuorateCommand {
  static override summary = "Chart the steps of a cluster's running or last operation, and mark its critical path.";
  static override examples = ["quorate timeline demo", "quorate timeline demo --all --json"];
  static override args = { name: nameArg };
  static override flags = {
    all: Flags.boolean({ summary: "Chart every step, however short. JSON always has them all." }),
    operation: Flags.string({ summary: "An earlier operation, by its id in `events --json`.", helpValue: "ID" }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Timeline);
    const { operation } = await this.request("operation.get", flags.operation ? { id: flags.operation } : args);
    if (operation.cluster !== args.name)
      throw refusal("not-found", `The operation ${operation.id} belongs to ${operation.cluster}, not to ${args.name}`);
    const events = await this.pastEvents({ ...args, operation: operation.id });
    const timeline = timelineOf(operation, events, new Date().toISOString());
    const columns = process.stdout.columns || COLUMNS_OF_A_PIPE;
    this.print({ operation, ...timeline }, describeTimeline(operation, timeline, { columns, all: flags.all }));
  }
}
