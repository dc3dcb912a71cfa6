import { Flags } from "@oclif/core";
import { homeFiles, sleep } from "@quorate/sdk/internal";
import { QuorateCommand } from "../../command.ts";
import { type LogEntry, LogReader } from "../../daemon/log.ts";
import { assertLocal } from "../../daemon/remote.ts";
import { joined, printable } from "../../render/terminal.ts";

const lineOf = ({ time, level, cluster, step, msg }: LogEntry): string =>
  printable(joined("  ", time, level?.padEnd(5), joined(": ", cluster, step, msg)));

export class DaemonLogs extends QuorateCommand {
  static override summary = "Print the end of the daemon's log.";
  static override examples = ["quorate daemon logs", "quorate daemon logs --follow --json"];
  static override flags = {
    follow: Flags.boolean({ char: "f", summary: "Keep printing new lines until interrupted." }),
    lines: Flags.integer({ char: "n", summary: "How many lines.", default: 200, min: 1, helpValue: "N" }),
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(DaemonLogs);
    assertLocal("`quorate daemon logs`");
    const reader = new LogReader(homeFiles(this.home).log);
    let entries = (await reader.next()).slice(-flags.lines);
    if (!flags.follow) return this.print({ entries }, entries.map(lineOf).join("\n"));
    for (; ; entries = await reader.next()) {
      for (const entry of entries) this.printLine(entry, lineOf(entry));
      await sleep(250);
    }
  }
}
