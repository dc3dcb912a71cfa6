import { Flags } from "@oclif/core";
import { type HistoryEntry, MOST_HISTORY_ENTRIES } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { optionalArg, sinceFlag } from "../flags.ts";
import { fittedTable } from "../render/table.ts";
import { joined, plural, printable, tell, toTheSecond } from "../render/terminal.ts";

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function detailsOf({ keys = [], details = {} }: HistoryEntry): string {
  const fields = Object.entries(details).map(([field, value]) => `${field}=${textOf(value)}`);
  return joined(" ", ...fields, keys.length > 0 && `changed ${keys.join(", ")}`).replace(/\s/g, " ");
}

const outcomeOf = ({ outcome, error, exitCode }: HistoryEntry): string =>
  joined(": ", outcome, error, exitCode && `exit ${exitCode}`);

/** The CLI learns that a request needs confirmation by sending it without. */
const isQuestion = ({ error, user, action, cluster }: HistoryEntry, next: HistoryEntry | undefined): boolean =>
  error === "needs-confirmation" && next?.user === user && next.action === action && next.cluster === cluster;

export class History extends QuorateCommand {
  static override summary = "Show who changed something, ran a command or took a credential, and when.";
  static override description =
    "The user is the one who logged in to the daemon's bus. `client` is whoever runs the CLI in the daemon's own account.";
  static override examples = ["quorate history prod", "quorate history --user alice --since 7d --json"];
  static override args = {
    name: optionalArg("A cluster's name, also after it is deleted. The default is every cluster, and the daemon."),
  };
  static override flags = {
    user: Flags.string({ summary: "Only what this user did.", helpValue: "USER" }),
    since: sinceFlag(),
    limit: Flags.integer({
      summary: "Only the newest entries.",
      default: 1000,
      min: 1,
      max: MOST_HISTORY_ENTRIES,
      helpValue: "COUNT",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(History);
    const { user, since, limit } = flags;
    const reply = await this.request("history.list", { ...args, user, since, limit });
    const { entries, earlier, damaged } = reply;
    const ofAll = <T>(cell: T): T[] => (args.name === undefined ? [cell] : []);
    const rows = entries
      .filter((entry, at) => !isQuestion(entry, entries[at + 1]))
      .map((entry) => [
        toTheSecond(entry.time),
        entry.user ?? "(unknown)",
        ...ofAll(entry.cluster ?? "-"),
        entry.action,
        outcomeOf(entry),
        detailsOf(entry),
      ]);
    const heading = ["TIME", "USER", ...ofAll("CLUSTER"), "ACTION", "OUTCOME", "DETAILS"];
    this.print(reply, rows.length > 0 ? printable(fittedTable([heading, ...rows])) : "");
    if (damaged > 0) tell(`Warning: ${plural(damaged, "line")} of the daemon's history.jsonl cannot be read.`);
    if (this.json) return;
    if (rows.length === 0) tell(`Nothing is recorded${args.name ? ` of ${args.name}` : ""}.`);
    if (earlier > 0) tell(`Earlier entries are left out: ${earlier}. Raise --limit to see them.`);
  }
}
