import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Flags } from "@oclif/core";
import { QuorateCommand } from "../../command.ts";
import { tell } from "../../render/terminal.ts";
import { attributesJson } from "../../terraform/attributes.ts";
import { buildProvider } from "../../terraform/build.ts";
import { allDrivers } from "../../third-party.ts";

export class TerraformInstall extends QuorateCommand {
  static override summary = "Build the provider with your Go, and put it where Terraform and OpenTofu find it.";
  static override description =
    "It has the settings of every driver that you have added. Run it again after an update or a `driver add`.";
  static override examples = ["quorate terraform install"];
  static override flags = {
    dir: Flags.string({
      summary: "A filesystem mirror to put it in. The default is ~/.terraform.d/plugins.",
      helpValue: "DIR",
    }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(TerraformInstall);
    const mirror = resolve(flags.dir ?? join(homedir(), ".terraform.d/plugins"));
    const attributes = attributesJson(await allDrivers());
    tell("Building the provider. The first time takes a minute or two.");
    const programs = await buildProvider(join(this.config.root, "terraform"), attributes, mirror);
    const use = 'terraform {\n  required_providers {\n    quorate = { source = "quorate/quorate" }\n  }\n}';
    this.print({ mirror, programs }, `The provider is in ${mirror}. A configuration names it like this:\n\n${use}`);
  }
}
