import { Flags } from "@oclif/core";
import { type ClusterEvent, followEvents, replayEvents } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { nameArg } from "../flags.ts";
import { describeEvent } from "../render/lines.ts";

const lineOf = (event: ClusterEvent): string => `${event.time}  ${describeEvent(event)}`;

export class Events extends QuorateCommand {
  static override summary = "Print what has happened to a cluster, step by step.";
  static override examples = [
    "quorate events demo",
    { description: "As JSON lines, as they happen:", command: "quorate events demo --follow --json" },
  ];
  static override args = { name: nameArg };
  static override flags = {
    follow: Flags.boolean({ char: "f", summary: "Go on printing new events until interrupted." }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Events);
    const client = await this.daemon();
    if (!flags.follow) {
      const events: ClusterEvent[] = [];
      for await (const event of replayEvents(client, args)) events.push(event);
      return this.print({ events }, events.map(lineOf).join("\n"));
    }
    // Refuses a bad name before it can become part of a subject.
    await client.request("event.list", args);
    for await (const event of followEvents(client, args, new AbortController().signal)) {
      process.stdout.write(`${this.json ? JSON.stringify(event) : lineOf(event)}\n`);
    }
  }
}
