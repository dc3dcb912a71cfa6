import { MOST_TIMEOUT_SCALE } from "@quorate/sdk/internal";
import { addonsFlag, nameArg, plannedFlags } from "../flags.ts";
import { PlannedCommand } from "../operation/planned.ts";
import { describeAddons } from "../render/status.ts";

export class Addons extends PlannedCommand {
  static override summary = "List a cluster's add-ons with their health, or turn them on and off.";
  static override examples = [
    "quorate addons demo",
    "quorate addons demo --enable ingress,metrics",
    { description: "The volumes and their data stay:", command: "quorate addons demo --disable storage" },
  ];
  static override args = { name: nameArg };
  static override flags = {
    enable: addonsFlag({ summary: "The add-ons to turn on." }),
    disable: addonsFlag({ summary: "The add-ons to turn off." }),
    ...plannedFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Addons);
    const { enable, disable } = flags;
    if (enable || disable) return this.runPlanned("addons", args.name, { ...args, enable, disable }, flags);
    const credentials = await this.credentials(args.name);
    await credentials.send();
    const { addons } = await this.request("cluster.status", args, MOST_TIMEOUT_SCALE * 60_000);
    this.print({ addons }, describeAddons(addons));
  }
}
