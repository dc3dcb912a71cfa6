import { Flags } from "@oclif/core";
import { ROLES } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../../command.ts";
import { requiredArg } from "../../../flags.ts";
import { shellExports, tell } from "../../../render/terminal.ts";

export class UserAdd extends QuorateCommand {
  static override summary =
    "Add a user of the bus, and print its credentials as shell exports. They are shown only once.";
  static override description =
    "An admin can do anything that the account running the daemon can. A viewer can only read. A driver can only serve one remote driver.";
  static override examples = [
    "(umask 077; quorate daemon user add dashboard --role viewer > dashboard.env)",
    { description: "For the remote driver `metal`:", command: "quorate daemon user add metal --role driver" },
  ];
  static override args = { name: requiredArg("The user's name.") };
  static override flags = {
    role: Flags.option({ options: ROLES, summary: "What the user may do.", required: true })(),
    driver: Flags.string({
      summary: "The driver that the user serves. The default is the user's name.",
      helpValue: "NAME",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(UserAdd);
    const reply = await this.request("user.add", { ...args, role: flags.role, driver: flags.driver });
    const env = { ...reply.env, ...(flags.role !== "driver" && { QUORATE_URL: reply.env.NATS_URL ?? "" }) };
    const entry = reply.serverEntry && [
      "# The daemon has joined a NATS cluster. Add this entry to `users` in the configuration of each of its servers:",
      `# ${JSON.stringify(reply.serverEntry)}`,
    ];
    this.print({ ...reply, env }, [shellExports(env), ...(entry ?? [])].join("\n"));
    if (entry) tell(`${args.name} cannot connect until you add it to the NATS cluster's own configuration.`);
  }
}
