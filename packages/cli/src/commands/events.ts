import { Flags } from "@oclif/core";
import { followEvents } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { nameArg, sinceFlag } from "../flags.ts";
import { eventLine } from "../render/lines.ts";

export class Events extends QuorateCommand {
  static override summary = "Print what has happened to a cluster, step by step.";
  static override examples = [
    "quorate events demo",
    { description: "As JSON lines, as they happen:", command: "quorate events demo --follow --json" },
  ];
  static override args = { name: nameArg };
  static override flags = {
    follow: Flags.boolean({ char: "f", summary: "Keep printing new events until interrupted." }),
    after: Flags.integer({ summary: "Start after the event with this `seq`.", min: 0, helpValue: "SEQ" }),
    since: sinceFlag(),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Events);
    const query = { ...args, after: flags.after, since: flags.since };
    if (!flags.follow) {
      const events = await this.pastEvents(query);
      return this.print({ events }, events.map(eventLine).join("\n"));
    }
    // Lets the daemon refuse an invalid name before it is used in a NATS subject.
    await this.request("event.list", args);
    for await (const event of followEvents(await this.daemon(), query, new AbortController().signal)) {
      this.printLine(event, eventLine(event));
    }
  }
}
