import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { Args } from "@oclif/core";
import { refusal } from "@quorate/sdk/internal";
import { QuorateCommand } from "../command.ts";
import { nameArg } from "../flags.ts";
import { canAsk } from "../render/terminal.ts";

export class Exec extends QuorateCommand {
  static override summary = "Run a command as root on a node's machine, and exit as it does.";
  static override description = "Standard input is passed on. There is no terminal and no shell in between.";
  static override usage = "exec NAME NODE -- COMMAND...";
  static override examples = [
    "quorate exec demo server-1 -- kubeadm certs check-expiration",
    "quorate exec demo agent-1 -- journalctl -u kubelet -n 20",
  ];
  static override strict = false;
  static override args = {
    name: nameArg,
    node: Args.string({
      description: "The node. `server-1` is short for `NAME-server-1`.",
      required: true,
      ignoreStdin: true,
    }),
  };

  async run(): Promise<void> {
    // oclif would reorder and reinterpret the command's own arguments.
    const end = this.argv.includes("--") ? this.argv.indexOf("--") : this.argv.length;
    const [all, afterDashes] = [this.argv, this.argv.slice(end + 1)];
    const { args, argv: before } = await this.parse(Exec, all.slice(0, end));
    this.argv = all;
    const argv = [...before.slice(2).map(String), ...afterDashes];
    if (argv.length === 0)
      throw refusal("usage", "Name a command", `For example: quorate exec ${args.name} ${args.node} -- uptime`);

    const client = await this.daemon();
    const credentials = await this.credentials(args.name);
    // A prompt must come before the command takes the terminal's input.
    await (canAsk()
      ? credentials.using(() => client.exec(args.name, args.node, { argv: ["true"] }))
      : credentials.send());
    const [stdout, stderr] = this.json ? [new PassThrough(), new PassThrough()] : [];
    const captured = stdout && stderr && Promise.all([text(stdout), text(stderr)]);
    const command = { argv, stdin: process.stdin, stdout: stdout ?? process.stdout, stderr: stderr ?? process.stderr };
    const { exitCode } = await client.exec(args.name, args.node, command).finally(() => process.stdin.destroy());
    for (const stream of [stdout, stderr]) stream?.end();
    const [out, err] = (await captured) ?? [];
    this.print({ exitCode, stdout: out, stderr: err }, "");
    process.exitCode = exitCode;
  }
}
