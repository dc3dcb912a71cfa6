import { addFieldRules, specJsonSchema } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { allDrivers } from "../third-party.ts";

export class Schema extends QuorateCommand {
  static override summary = "Print the cluster file's JSON Schema.";
  static override examples = ["quorate schema > quorate.schema.json"];

  async run(): Promise<void> {
    await this.parse(Schema);
    const schema = specJsonSchema(...(await allDrivers()));
    addFieldRules(schema);
    this.print(schema, JSON.stringify(schema, null, 2));
  }
}
