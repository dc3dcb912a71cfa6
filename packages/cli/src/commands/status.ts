import { Flags } from "@oclif/core";
import { type ClusterStatus, followEvents } from "@quorate/sdk/internal";
import { Merges } from "@quorate/sdk/kubeconfig";
import { EXIT, QuorateCommand } from "../command.ts";
import { optionalArg } from "../flags.ts";
import { kubeconfigNotes } from "../render/certificates.ts";
import { eventLine } from "../render/lines.ts";
import { describeStatus } from "../render/status.ts";
import { canRedraw } from "../render/terminal.ts";
import { showLive } from "../watch/live-view.ts";
import { isStatusChange, STATUS_WITHIN_MS } from "../watch/watched.ts";

export class Status extends QuorateCommand {
  static override summary = "Show the state of a cluster's machines, etcd, API servers, Nodes, DNS and add-ons.";
  static override examples = [
    "quorate status demo",
    "quorate status demo --json | jq .faultTolerance",
    "quorate status demo --check",
    "quorate status --watch",
  ];
  static override args = {
    name: optionalArg("The cluster's name, which may be left out if there is only one, or for the live view of all."),
  };
  static override flags = {
    check: Flags.boolean({
      summary: "Exit with 1 unless the cluster is Ready and has no problem.",
      exclusive: ["watch"],
    }),
    watch: Flags.boolean({
      char: "w",
      summary: "Show a live view until interrupted. In a pipe or with --json, print a line for each change.",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Status);
    if (flags.watch && !this.json && canRedraw(process.stdout)) {
      const { clusters } = await this.listClusters();
      const name = args.name ?? (clusters.length === 1 ? clusters[0]?.name : undefined);
      // Only the probe of a single cluster prompts for passwords.
      const first = name === undefined ? undefined : await this.observe(name);
      return showLive(await this.daemon(), args.name, first);
    }
    const status = await this.observe(args.name ?? (await this.onlyCluster()));
    if (flags.check && (status.phase !== "Ready" || status.problems.length > 0)) process.exitCode = EXIT.failed;
    if (!flags.watch) return this.print(status, describeStatus(status));

    this.printLine(status, `${describeStatus(status)}\n`);
    const query = { name: status.name, since: status.observedAt ?? undefined };
    for await (const event of followEvents(await this.daemon(), query, new AbortController().signal))
      if (isStatusChange(event)) this.printLine(event, eventLine(event));
  }

  private async observe(name: string): Promise<ClusterStatus> {
    const credentials = await this.credentials(name);
    await credentials.send();
    const ask = () => this.request("cluster.status", { name }, STATUS_WITHIN_MS);
    let status = await ask();
    while (await credentials.provide(status.paused)) status = await ask();
    const merged = await new Merges(this.home, name).certificates(status.id);
    return { ...status, notes: [...status.notes, ...kubeconfigNotes(status, merged)] };
  }
}
