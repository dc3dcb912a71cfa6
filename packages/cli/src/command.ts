import { Command, Errors, Flags, type Interfaces } from "@oclif/core";
import {
  type Client,
  type ClusterEvent,
  type ClusterSummary,
  type EventQuery,
  errnoOf,
  homeFolder,
  type Problem,
  problem,
  problemOf,
  type ReplyOf,
  replayEvents,
  type Spec,
} from "@quorate/sdk/internal";
import { Credentials } from "./credentials.ts";
import { connectToDaemon } from "./daemon/connect.ts";
import { nameArg } from "./flags.ts";
import { impliedCluster } from "./only-cluster.ts";
import { describeProblem } from "./render/problem.ts";
import { tell } from "./render/terminal.ts";
import { adviceOnFlag } from "./unknown.ts";

export const EXIT = { failed: 1, refused: 2, interrupted: 130 } as const;

/** oclif would reorder and reinterpret what follows `--`. */
export function splitAtDashes(argv: readonly string[]): [own: string[], rest?: string[]] {
  const end = argv.indexOf("--");
  return end === -1 ? [[...argv]] : [argv.slice(0, end), argv.slice(end + 1)];
}

/** `more` adds keys to the JSON output, beside `error`. */
export function reportFailure(error: Problem, json: boolean, more: object = {}): void {
  tell(describeProblem(error));
  if (json) process.stdout.write(`${JSON.stringify({ ...more, error }, null, 2)}\n`);
  process.exitCode = error.refused ? EXIT.refused : EXIT.failed;
}

/** Rewrites oclif's parser error, which runs over several lines, as one plain line. */
function usageMessage(
  { message, args = [] }: Errors.CLIError & { args?: { name?: string }[] },
  command: string,
): string {
  const missing = args.flatMap(({ name }) => name?.toUpperCase() ?? []);
  if (message.startsWith("Missing") && missing.length > 0)
    return `\`quorate ${command}\` needs ${missing.join(" and ")}`;
  return message.replace(/\s*See more help with --help/, "").replace(/\s+/g, " ");
}

/** What every command shares: `--json`, the daemon, and how a failure is shown. */
export abstract class QuorateCommand extends Command {
  static override baseFlags = { json: Flags.boolean({ summary: "Print JSON.", helpGroup: "GLOBAL" }) };

  protected readonly home = homeFolder(process.env);
  private client: Promise<Client> | undefined;
  private clusterCredentials: Credentials | undefined;
  /** True if no cluster was named, and the only one was used. */
  protected implied = false;

  /** Read from the raw arguments, so that a parse error is printed as JSON too. */
  protected get json(): boolean {
    return splitAtDashes(this.argv)[0].includes("--json");
  }

  /** Starts the daemon if it has to. */
  protected daemon(): Promise<Client> {
    this.client ??= connectToDaemon(this.home);
    return this.client;
  }

  protected readonly request: Client["request"] = async (...args) => (await this.daemon()).request(...args);

  private get words(): string {
    return this.id?.replaceAll(":", " ") ?? "";
  }

  protected listClusters(): Promise<ReplyOf<"cluster.list">> {
    return this.request("cluster.list", {});
  }

  protected async summaryOf(name: string): Promise<ClusterSummary | undefined> {
    return (await this.listClusters()).clusters.find((cluster) => cluster.name === name);
  }

  protected async storedSpec(name: string): Promise<Spec> {
    return (await this.request("cluster.spec", { name })).spec;
  }

  protected async pastEvents(query: EventQuery): Promise<ClusterEvent[]> {
    const events: ClusterEvent[] = [];
    for await (const event of replayEvents(await this.daemon(), query)) events.push(event);
    return events;
  }

  protected async onlyCluster(): Promise<string> {
    this.implied = true;
    return impliedCluster(await this.listClusters(), this.words);
  }

  protected override async parse<F extends object, B extends object, A extends object>(
    options?: Interfaces.Input<F, B, A>,
    argv?: string[],
  ): Promise<Interfaces.ParserOutput<F, B, A>> {
    const parsed = await super.parse(options, argv);
    const args: { name?: string } = parsed.args;
    if (this.ctor.args?.name === nameArg) args.name ??= await this.onlyCluster();
    return parsed;
  }

  protected async credentials(cluster: string): Promise<Credentials> {
    this.clusterCredentials ??= new Credentials(await this.daemon(), cluster);
    return this.clusterCredentials;
  }

  /** Prints the command's result: `document` with --json, and otherwise `text`. */
  protected print(document: unknown, text: string): void {
    const output = this.json ? JSON.stringify(document, null, 2) : text.trimEnd();
    if (output !== "") process.stdout.write(`${output}\n`);
  }

  /** Prints nothing with --json, where the one document that follows has the same facts. */
  protected printText(text: string): void {
    if (!this.json) this.print(undefined, text);
  }

  /** For a command that streams: prints one line, of JSON or of text. */
  protected printLine(document: unknown, text: string): void {
    process.stdout.write(`${this.json ? JSON.stringify(document) : text}\n`);
  }

  protected fail(error: Problem, more?: object): void {
    reportFailure(error, this.json, more);
  }

  protected override async init(): Promise<void> {
    // EPIPE is no failure: the reader, such as `head`, has closed the pipe.
    process.stdout.on("error", (error) => process.exit(errnoOf(error) === "EPIPE" ? 0 : EXIT.failed));
  }

  protected override async catch(error: unknown): Promise<void> {
    // Otherwise oclif warns that the command never parsed its arguments.
    this.parsed = true;
    if (!(error instanceof Errors.CLIError)) return this.fail(problemOf(error));
    const message = usageMessage(error, this.words);
    const [flag] = (error as { flags?: string[] }).flags ?? [];
    const known = Object.keys({ ...this.ctor.flags, ...this.ctor.baseFlags });
    const advice = flag && adviceOnFlag(flag, known);
    const hint = advice || `See \`quorate ${this.words} --help\`.`;
    this.fail({ ...problem("usage", message, hint), refused: true });
  }

  protected override async finally(): Promise<void> {
    await this.client?.then(
      (client) => client.close(),
      () => undefined,
    );
    // Exit once the output is flushed, even if a driver's timer or a hanging connection is still open.
    process.stdout.write("", () => process.stderr.write("", () => setTimeout(() => process.exit(), 500).unref()));
  }
}
