import { resolve } from "node:path";
import { Flags } from "@oclif/core";
import { driverName, quote, refusal } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { builtIn } from "../../drivers.ts";
import { requiredArg } from "../../flags.ts";
import { driverNameFor } from "../../scaffold/name.ts";
import { scaffold } from "../../scaffold/write.ts";

export class DriverNew extends QuorateCommand {
  static override summary =
    "Scaffold a new driver: a TypeScript package with the SDK and its tests. It needs no daemon.";
  static override examples = ["quorate driver new quorate-driver-lxd", "quorate driver new . --name lxd"];
  static override args = { dir: requiredArg("A new or empty folder.") };
  static override flags = {
    name: Flags.string({ summary: "The driver's name. The default comes from the folder's.", helpValue: "NAME" }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(DriverNew);
    const path = resolve(args.dir);
    const name = flags.name ?? driverNameFor(path);
    const fault = builtIn(name) ? "is that of a built-in driver" : driverName.safeParse(name).error?.issues[0]?.message;
    if (fault) throw refusal("usage", `The name ${quote(name || args.dir)} ${fault}`, "Choose another with --name.");
    const files = await scaffold(path, name);
    this.print(
      { name, path, files },
      `Wrote the driver ${name} to ${path}.\nRun \`npm install && npm test\` there. Its README.md says what to replace.`,
    );
  }
}
