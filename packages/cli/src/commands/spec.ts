import { QuorateCommand } from "../command.ts";
import { escaped, specAsFile } from "../file/write.ts";
import { nameArg } from "../flags.ts";

export class Spec extends QuorateCommand {
  static override summary = "Print a cluster's stored spec, as a cluster file.";
  static override examples = ["quorate spec demo > demo.yaml"];
  static override args = { name: nameArg };

  async run(): Promise<void> {
    const { args } = await this.parse(Spec);
    const spec = await this.storedSpec(args.name);
    this.print(escaped(spec), specAsFile(spec));
  }
}
