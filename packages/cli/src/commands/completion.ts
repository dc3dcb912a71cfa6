import { Args } from "@oclif/core";
import { type Client, nodesOf } from "@quorate/sdk/internal";
import { QuorateCommand, splitAtDashes } from "../command.ts";
import { candidatesFor } from "../completion/candidates.ts";
import { SCRIPTS } from "../completion/scripts.ts";
import { findDaemon } from "../daemon/connect.ts";

export class Completion extends QuorateCommand {
  static override summary = "Print a script that completes commands, flags, clusters and nodes in your shell.";
  static override examples = [
    { description: "In ~/.bashrc:", command: 'eval "$(quorate completion bash)"' },
    { description: "In ~/.zshrc, after compinit:", command: 'eval "$(quorate completion zsh)"' },
    { description: "Once:", command: "quorate completion fish > ~/.config/fish/completions/quorate.fish" },
  ];
  static override args = {
    shell: Args.option({ options: ["bash", "zsh", "fish"] as const })({
      description: "Your shell.",
      required: true,
      ignoreStdin: true,
    }),
  };

  async run(): Promise<void> {
    const [own, typed] = splitAtDashes(this.argv);
    const { args } = await this.parse(Completion, own);
    if (!typed) return this.print({ script: SCRIPTS[args.shell] }, SCRIPTS[args.shell]);
    const candidates = await candidatesFor(typed, this.config.commands, {
      clusters: () => this.ask(async (client) => (await client.request("cluster.list", {})).clusters),
      nodes: (name) => this.ask(async (client) => nodesOf((await client.request("cluster.spec", { name })).spec)),
    });
    this.print({ candidates }, candidates.join("\n"));
  }

  /** Asks the daemon only if it is running, since pressing Tab should not start it. */
  private async ask(question: (client: Client) => Promise<{ name: string }[]>): Promise<string[]> {
    const client = (await findDaemon(this.home))?.client;
    const named = client ? await question(client).finally(() => client.close()) : [];
    return named.map(({ name }) => name);
  }
}
