import { randomUUID } from "node:crypto";
import { bash, refusal } from "@quorate/sdk/internal";
import { nameArg, nodeArg } from "../flags.ts";
import { NodeCommand } from "../node/command.ts";
import shellScript from "../node/shell.sh";

export class Shell extends NodeCommand {
  static override summary = "Open a root shell on a node's machine, and exit with its status.";
  static override description = "On a server, kubectl works there. In scripts, use `quorate exec`.";
  static override examples = ["quorate shell demo", "quorate shell demo agent-1"];
  static override args = { name: nameArg, node: nodeArg };

  async run(): Promise<void> {
    const { args } = await this.parse(Shell);
    const [name, node] = await this.withClusterName(args.name, args.node);
    const { stdin, stdout, stderr, env } = process;
    if (!stdin.isTTY || !stdout.isTTY || this.json)
      throw refusal("usage", "A shell needs a terminal", `Use \`quorate exec ${name} ${node ?? "NODE"} -- bash\`.`);
    const exec = await this.execOn(name, node);
    const ttyFile = `/run/quorate-shell-${randomUUID()}`;
    const size = (): string[] => [String(stdout.rows), String(stdout.columns)];
    // A failed resize is ignored, since the next one corrects it.
    const resize = (): void =>
      void exec({ argv: bash('stty -F "$(<"$1")" rows "$2" cols "$3"', ttyFile, ...size()) }).catch(() => undefined);
    stdout.on("resize", resize);
    stdin.setRawMode(true);
    try {
      const argv = bash(shellScript, env.TERM ?? "xterm", ...size(), ttyFile);
      process.exitCode = (await exec({ argv, stdin, stdout, stderr })).exitCode;
    } finally {
      stdout.off("resize", resize);
      stdin.setRawMode(false).destroy();
    }
  }
}
