import { Flags } from "@oclif/core";
import { QuorateCommand } from "../command.ts";
import { driverDefaults } from "../drivers.ts";
import { escaped, specAsFile } from "../file/write.ts";
import { nameArg } from "../flags.ts";

export class Spec extends QuorateCommand {
  static override summary = "Print a cluster's stored spec, as a cluster file.";
  static override examples = ["quorate spec demo > demo.yaml"];
  static override args = { name: nameArg };
  static override flags = {
    short: Flags.boolean({ summary: "Leave out each key that has the value which a new cluster would get." }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Spec);
    const stored = await this.storedSpec(args.name);
    const short = flags.short && { ...args, short: true, defaults: await driverDefaults(stored.driver?.name) };
    const spec = short ? (await this.request("cluster.spec", short)).spec : stored;
    this.print(escaped(spec), specAsFile(spec));
  }
}
