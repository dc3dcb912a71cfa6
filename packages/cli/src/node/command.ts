import { abortable, type Command, type ExecResult, type Fleet, nodesOf, within } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { canAsk } from "../render/terminal.ts";

/** A cluster's machines, as the SDK's `run` and `capture` take them. */
export type Machines = Pick<Fleet, "exec">;

export const NODES_AT_ONCE = 16;
const ANSWER_WITHIN_MS = 60_000;

/** A command that runs something on a cluster's machines. */
export abstract class NodeCommand extends QuorateCommand {
  protected async nodeNames(name: string): Promise<string[]> {
    return nodesOf(await this.storedSpec(name)).map((node) => node.name);
  }

  /** Returns the arguments with the cluster's name first. If they begin with a node, the only cluster is assumed. */
  protected async withClusterName(...given: (string | undefined)[]): Promise<[name: string, ...rest: string[]]> {
    const [first = "", ...rest] = given.filter((word) => word !== undefined);
    const { clusters } = await this.listClusters();
    if (clusters.some(({ name }) => name === first)) return [first, ...rest];
    for (const { name } of clusters)
      if ((await this.nodeNames(name)).some((node) => node === first || node === `${name}-${first}`))
        return [await this.onlyCluster(), first, ...rest];
    return [first, ...rest];
  }

  /** Returns a function that runs commands on a node. It prompts for passwords first, before one takes the terminal. */
  protected async execOn(name: string, given?: string): Promise<(command: Command) => Promise<ExecResult>> {
    const client = await this.daemon();
    const node = given ?? (await this.nodeNames(name))[0] ?? "";
    const credentials = await this.credentials(name);
    const probe = (): Promise<ExecResult> =>
      within(ANSWER_WITHIN_MS, undefined, (signal) => abortable(client.exec(name, node, { argv: ["true"] }), signal));
    await (canAsk() ? credentials.using(probe) : credentials.send());
    return (command) => client.exec(name, node, command);
  }

  protected async machines(name: string): Promise<Machines> {
    const client = await this.daemon();
    // This only collects passwords, so the other nodes can still be used if the first is down.
    await this.execOn(name).catch(() => undefined);
    return { exec: (node, command, { signal }) => abortable(client.exec(name, node, command), signal) };
  }
}
