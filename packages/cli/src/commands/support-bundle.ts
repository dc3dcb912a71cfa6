import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { archiveOf, BUILD, homeFiles, messageOf, redact, refusal, writeDurably } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import { LogReader } from "../daemon/log.ts";
import { remoteBus } from "../daemon/remote.ts";
import { describeChecks } from "../doctor/check.ts";
import { DiagnosticCommand } from "../doctor/command.ts";
import { nameArg, outputFlag } from "../flags.ts";
import { NODES_AT_ONCE } from "../node/command.ts";
import { eventLine } from "../render/lines.ts";
import { describeStatus } from "../render/status.ts";
import { joined, plural, tell } from "../render/terminal.ts";
import { collectFrom, type Part } from "../support/nodes.ts";

const FORMAT_VERSION = 1;
const MOST_NODES = 50;

const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export class SupportBundle extends DiagnosticCommand {
  static override summary = "Collect a cluster's status, events and logs into one archive, with no keys or tokens.";
  static override description =
    `It works on a broken cluster, and lists what it could not collect. It covers at most ${MOST_NODES} nodes: the servers first, and then nodes that are not Ready. Names and addresses are not removed, so read it before you publish it.`;
  static override examples = ["quorate support-bundle demo", "quorate support-bundle demo --output demo.tar.gz"];
  static override args = { name: nameArg };
  static override flags = { output: outputFlag({ summary: "A new file. The default is NAME-support-TIME.tar.gz." }) };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(SupportBundle);
    const { name } = args;
    const spec = await this.storedSpec(name);
    const createdAt = new Date().toISOString();
    const folder = `${name}-support-${createdAt.replace(/[-:]|\.\d+/g, "")}`;
    const path = resolve(flags.output ?? `${folder}.tar.gz`);
    if (existsSync(path))
      throw refusal("unwritable-file", `${path} exists already`, "Choose another file with --output.");

    const missing: string[] = [];
    const without =
      (what: string) =>
      (error: unknown): undefined =>
        void missing.push(`${what}: ${messageOf(error)}`);
    const report = await this.diagnose(name).catch(without("doctor"));
    const status = await this.request("cluster.status", args).catch(without("status"));
    const rank = (node: string): number => {
      const { role, ready } = status?.nodes.find((each) => each.name === node) ?? {};
      return role === "server" ? 0 : ready ? 2 : 1;
    };
    const names = (await this.nodeNames(name)).sort((a, b) => rank(a) - rank(b));
    if (names.length > MOST_NODES) missing.push(`${plural(names.splice(MOST_NODES).length, "more node")}`);
    const machines = await this.machines(name);
    const ofNodes = await pLimit(NODES_AT_ONCE).map(names, async (node) => {
      const { parts, error } = await collectFrom(machines, node);
      if (error) without(node)(error);
      return parts;
    });
    const history = await this.historyOf(name).catch(without("events"));

    const summary = [
      status && describeStatus(status),
      report && describeChecks(report.checks),
      missing.map((what) => `Not collected: ${what}`).join("\n"),
    ];
    const about = { version: FORMAT_VERSION, quorate: BUILD.version, createdAt };
    const parts: Part[] = [
      ["summary.txt", `${joined("\n\n", ...summary)}\n`],
      ["bundle.json", asJson({ ...about, missing, status, checks: report?.checks, spec })],
      ...(history ?? []),
      ...ofNodes.flat(),
    ];
    const files = parts.map(([file, text]) => ({ path: `/${folder}/${file}`, content: redact(text), mode: 0o600 }));
    await writeDurably(path, gzipSync(await archiveOf(files)));
    for (const what of missing) tell(`Warning: not collected: ${what}`);
    this.print(
      { path, files: parts.map(([file]) => file), missing },
      `Wrote ${path}, with ${plural(parts.length, "file")}. Begin with summary.txt.`,
    );
  }

  /** The cluster's events, and the daemon's log without the lines about other clusters. */
  private async historyOf(name: string): Promise<Part[]> {
    const events = (await this.pastEvents({ name })).map((event) => `${eventLine(event)}\n`);
    const log = remoteBus() ? [] : await new LogReader(homeFiles(this.home).log).next();
    const entries = log.filter(({ cluster = name }) => cluster === name).map((entry) => `${JSON.stringify(entry)}\n`);
    return [
      ["events.txt", events.join("")],
      ["daemon.log", entries.join("")],
    ];
  }
}
