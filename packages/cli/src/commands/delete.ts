import { dirname } from "node:path";
import { Args, Flags } from "@oclif/core";
import { clusterName, isMapping, problemOf, refusal } from "@quorate/sdk/internal";
import { Merges } from "@quorate/sdk/kubeconfig";
import { readClusterFile } from "../file/read.ts";
import { DEFAULT_NAME, fileFlag, nameFlag, oneName, operationFlags, optionalArg } from "../flags.ts";
import { OperationCommand } from "../operation/command.ts";
import { confirming } from "../operation/confirm.ts";
import { plural, tell } from "../render/terminal.ts";

export class Delete extends OperationCommand {
  static override summary = "Remove a cluster: its machines, their data, its keys and its kubeconfig entries.";
  static override description =
    "It cancels a running operation, and succeeds if there is no such cluster. Snapshots are kept. On your own hosts, it removes only what Quorate installed.";
  static override examples = [
    "quorate delete demo",
    { description: "In a script:", command: "quorate delete demo --yes" },
    { description: "As in kind:", command: "quorate delete cluster --name demo" },
  ];
  static override args = {
    name: optionalArg("The cluster's name."),
    afterCluster: Args.string({ hidden: true, ignoreStdin: true }),
  };
  static override flags = {
    name: nameFlag,
    file: fileFlag({ summary: "Take the cluster's name from this file. Also --config." }),
    wipe: Flags.boolean({ summary: "For an adopted cluster: also reset the hosts that Quorate did not set up." }),
    ...operationFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Delete);
    const name = await this.nameIn(args, flags);
    const cluster = await this.summaryOf(name);
    const request = { name, wipe: flags.wipe, timeoutMs: flags.timeout };
    await (await this.credentials(name)).send();
    const ask = (confirm?: string) => this.request("cluster.delete", { ...request, confirm });
    const { operation } = await confirming(ask, async () => (await this.summaryOf(name))?.id, flags.yes);

    await new Merges(this.home, name).remove(cluster?.id).catch((error: unknown) => {
      tell(
        `Warning: the kubeconfig entries are still there. ${problemOf(error).message}\n  Once that is fixed, \`quorate delete ${name}\` removes them.`,
      );
    });
    if (operation) await this.perform(name, async () => ({ operation }), flags);
    else this.print({ operation }, cluster ? `${name} is deleted.` : `There is no cluster named ${name}.`);
    if (!process.exitCode) await this.pointToSnapshots(name);
  }

  /** Also takes kind's and k3d's form, `delete cluster [NAME]`, where the name is optional. */
  private async nameIn(
    args: { name?: string; afterCluster?: string },
    flags: { name?: string; file?: string },
  ): Promise<string> {
    const kindStyle = args.name === "cluster";
    if (!kindStyle && args.afterCluster !== undefined) throw refusal("usage", "Delete one cluster at a time");
    const given = oneName(kindStyle ? args.afterCluster : args.name, flags.name);
    if (given !== undefined) return given;
    if (flags.file !== undefined) {
      const { name, value } = await readClusterFile(flags.file);
      const named = clusterName.safeParse(isMapping(value) && value.name).data;
      if (named) return named;
      throw refusal("usage", `${name} names no cluster`, "Name the cluster instead: `quorate delete NAME`.");
    }
    if (!kindStyle) throw refusal("usage", "Name a cluster", "`quorate list` shows them.");
    if (await this.summaryOf("cluster"))
      throw refusal(
        "usage",
        '`delete cluster` could mean the cluster named "cluster", or the default one',
        `Add --name cluster or --name ${DEFAULT_NAME}.`,
      );
    return DEFAULT_NAME;
  }

  private async pointToSnapshots(name: string): Promise<void> {
    // An unreadable snapshot folder must not fail a delete that has succeeded.
    const { snapshots } = await this.request("snapshot.list", { name }).catch(() => ({ snapshots: [] }));
    if (snapshots[0])
      tell(
        `Kept ${plural(snapshots.length, "snapshot")} of its data and keys in ${dirname(snapshots[0].path)}. See \`quorate snapshot list ${name}\`.`,
      );
  }
}
