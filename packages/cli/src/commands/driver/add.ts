import { describeDriver, keepDescription, refusal } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { editDrivers } from "../../daemon/home.ts";
import { assertLocal } from "../../daemon/remote.ts";
import { builtIn } from "../../drivers.ts";
import { requiredArg } from "../../flags.ts";
import { importDriver, pathOf } from "../../third-party.ts";

export class DriverAdd extends QuorateCommand {
  static override summary = "Register a third-party driver in the daemon's config file.";
  static override description =
    "Its code runs with the daemon's privileges. Add it again after an upgrade, and the daemon restarts it.";
  static override examples = [
    {
      description: "A package that npm has installed, here or globally:",
      command: "quorate driver add quorate-driver-metal",
    },
    { description: "A package's folder, or a module:", command: "quorate driver add ./my-driver" },
  ];
  static override args = { source: requiredArg("An npm package's name, or a path.") };

  async run(): Promise<void> {
    const { args } = await this.parse(DriverAdd);
    assertLocal("`quorate driver add`");
    const source = pathOf(args.source);
    const driver = await importDriver(source);
    const { name } = driver;
    if (builtIn(name))
      throw refusal(
        "name-in-use",
        `The driver in ${args.source} has the name ${name}, as a built-in driver does`,
        "Change `name` in its `defineDriver` call.",
      );
    const description = describeDriver(driver);
    const remoteUser = (await this.request("user.list", {})).users.find((user) => user.driver === name);
    if (remoteUser)
      throw refusal(
        "name-in-use",
        `There is a remote driver named ${name} already`,
        `Run \`quorate daemon user remove ${remoteUser.name}\` first.`,
      );

    await editDrivers(this.home, (drivers) => {
      const other = drivers[name];
      if (other === undefined || other === source) return { [name]: source };
      throw refusal(
        "name-in-use",
        `There is a driver named ${name} already, from ${other}`,
        `Run \`quorate driver remove ${name}\` first.`,
      );
    });
    await keepDescription(this.home, description);
    await this.request("driver.reload", { name });
    this.print({ name, source }, `Added the ${name} driver, from ${source}. Try: quorate init --driver ${name}`);
  }
}
