import { Flags } from "@oclif/core";
import { dropDescription, refusal } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { editDrivers } from "../../daemon/home.ts";
import { assertLocal } from "../../daemon/remote.ts";
import { requiredArg } from "../../flags.ts";

export class DriverRemove extends QuorateCommand {
  static override summary = "Remove a third-party driver from the daemon's config file. Its package stays installed.";
  static override examples = ["quorate driver remove metal"];
  static override args = { name: requiredArg("The driver's name.") };
  static override flags = {
    force: Flags.boolean({
      summary: "Remove it even if clusters use it. They cannot be managed until it is added again.",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(DriverRemove);
    const { name } = args;
    assertLocal("`quorate driver remove`");
    const driver = (await this.request("driver.list", {})).drivers.find((candidate) => candidate.name === name);
    if (!driver) return this.print({ removed: false }, `There is no driver named ${name}.`);
    if (driver.kind !== "plug-in")
      throw refusal(
        "usage",
        `${name} is a ${driver.kind} driver`,
        driver.source ? `Use \`quorate daemon user remove ${driver.source}\`.` : undefined,
      );
    const users = (await this.listClusters()).clusters.filter((cluster) => cluster.driver === name);
    if (users.length > 0 && !flags.force)
      throw refusal(
        "driver-in-use",
        `These clusters use ${name}: ${users.map((cluster) => cluster.name).join(", ")}`,
        "Delete them first, or add --force.",
      );

    await editDrivers(this.home, () => ({ [name]: undefined }));
    await this.request("driver.reload", { name });
    await dropDescription(this.home, name);
    this.print({ removed: true }, `Removed the ${name} driver.`);
  }
}
