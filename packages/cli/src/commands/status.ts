import { Flags } from "@oclif/core";
import { type ClusterEvent, followEvents, MOST_TIMEOUT_SCALE, WATCH } from "@quorate/sdk/internal";
import { Merges } from "@quorate/sdk/kubeconfig";
import { QuorateCommand } from "../command.ts";
import { nameArg } from "../flags.ts";
import { kubeconfigNotes } from "../render/certificates.ts";
import { eventLine } from "../render/lines.ts";
import { describeStatus } from "../render/status.ts";

/** The monitor's events, and the start and end of each operation. */
const isStatusChange = ({ operation, type }: ClusterEvent): boolean =>
  operation === WATCH || type === "operation.started" || type === "operation.ended";

export class Status extends QuorateCommand {
  static override summary = "Show the state of a cluster's machines, etcd, API servers, Nodes, DNS and add-ons.";
  static override examples = [
    "quorate status demo",
    "quorate status demo --json | jq .faultTolerance",
    "quorate status demo --watch",
  ];
  static override args = { name: nameArg };
  static override flags = {
    watch: Flags.boolean({
      char: "w",
      summary: "Then print each change until interrupted. With --json, one object on each line.",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Status);
    const credentials = await this.credentials(args.name);
    await credentials.send();
    // Only a backstop: the daemon applies its own timeout, scaled by the cluster's `patience`.
    const observe = () => this.request("cluster.status", args, MOST_TIMEOUT_SCALE * 60_000);
    let status = await observe();
    while (await credentials.provide(status.paused)) status = await observe();
    const merged = await new Merges(this.home, args.name).certificates(status.id);
    status = { ...status, notes: [...status.notes, ...kubeconfigNotes(status, merged)] };
    if (!flags.watch) return this.print(status, describeStatus(status));

    this.printLine(status, `${describeStatus(status)}\n`);
    const query = { ...args, since: status.observedAt ?? undefined };
    for await (const event of followEvents(await this.daemon(), query, new AbortController().signal))
      if (isStatusChange(event)) this.printLine(event, eventLine(event));
  }
}
