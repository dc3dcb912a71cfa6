import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { refusal } from "@quorate/sdk/internal";
import { splitAtDashes } from "../command.ts";
import { nameArg, optionalArg } from "../flags.ts";
import { NodeCommand } from "../node/command.ts";

export class Exec extends NodeCommand {
  static override summary = "Run a command as root on a node's machine, and exit with its status.";
  static override description = "Standard input is passed on. There is no terminal and no shell in between.";
  static override usage = "exec [NAME] NODE -- COMMAND...";
  static override examples = [
    "quorate exec demo server-1 -- kubeadm certs check-expiration",
    "quorate exec demo agent-1 -- journalctl -u kubelet -n 20",
  ];
  static override strict = false;
  static override args = { name: nameArg, node: optionalArg("The node. `server-1` is short for `NAME-server-1`.") };

  async run(): Promise<void> {
    const [own, afterDashes = []] = splitAtDashes(this.argv);
    const { args, argv: before } = await this.parse(Exec, own);
    const [name, node, ...words] = await this.withClusterName(args.name, ...before.slice(1).map(String));
    const argv = [...words, ...afterDashes];
    if (node === undefined || argv.length === 0)
      throw refusal(
        "usage",
        `Name ${node === undefined ? "a node" : "a command"}`,
        `For example: quorate exec ${name} ${node ?? "server-1"} -- uptime`,
      );

    const exec = await this.execOn(name, node);
    const [stdout, stderr] = this.json ? [new PassThrough(), new PassThrough()] : [];
    const captured = stdout && stderr && Promise.all([text(stdout), text(stderr)]);
    const command = { argv, stdin: process.stdin, stdout: stdout ?? process.stdout, stderr: stderr ?? process.stderr };
    const { exitCode } = await exec(command).finally(() => process.stdin.destroy());
    for (const stream of [stdout, stderr]) stream?.end();
    const [out, err] = (await captured) ?? [];
    this.print({ exitCode, stdout: out, stderr: err }, "");
    process.exitCode = exitCode;
  }
}
