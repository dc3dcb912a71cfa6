import { once } from "node:events";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { Flags } from "@oclif/core";
import { bash, failure, quote, refusal } from "@quorate/sdk/internal";
import { nameArg, nodeArg, optionalArg } from "../flags.ts";
import { NodeCommand } from "../node/command.ts";
import logsScript from "../node/logs.sh";
import { printable } from "../render/terminal.ts";

/** The exit status with which logs.sh lists the node's components on stderr. */
const NO_SUCH_COMPONENT = 111;

export class Logs extends NodeCommand {
  static override summary = "Print the log of a node's kubelet, or of another of its components.";
  static override description = "It works while the Kubernetes API is down.";
  static override examples = [
    "quorate logs demo agent-1 --follow",
    "quorate logs demo server-2 etcd --lines 20",
    "quorate logs demo server-1 audit",
  ];
  static override args = {
    name: nameArg,
    node: nodeArg,
    component: optionalArg(
      "A service such as containerd, a container of kube-system such as etcd, or audit for a server's audit log. The default is kubelet.",
    ),
  };
  static override flags = {
    follow: Flags.boolean({
      char: "f",
      summary: "Keep printing until interrupted. If the container restarts, run the command again.",
    }),
    lines: Flags.integer({
      char: "n",
      aliases: ["tail"],
      summary: "Start this many lines from the end. Also --tail.",
      default: 100,
      min: 0,
      max: 1_000_000,
      helpValue: "N",
    }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Logs);
    const [name, node, component = "kubelet"] = await this.withClusterName(args.name, args.node, args.component);
    const exec = await this.execOn(name, node);
    const [stdout, stderr] = [new PassThrough(), new PassThrough()];
    const stderrRead = text(stderr);
    const lines: string[] = [];
    const reader = createInterface({ input: stdout, crlfDelay: Number.POSITIVE_INFINITY }).on("line", (line) => {
      if (!this.json) process.stdout.write(`${printable(line)}\n`);
      else if (flags.follow) process.stdout.write(`${JSON.stringify({ line })}\n`);
      else lines.push(line);
    });
    const allLinesRead = once(reader, "close");
    const argv = bash(logsScript, component, String(flags.lines), flags.follow ? "follow" : "");
    const { exitCode } = await exec({ argv, stdout, stderr }).finally(() => [stdout.end(), stderr.end()]);
    await allLinesRead;
    const errorOutput = (await stderrRead).trim();
    if (exitCode === NO_SUCH_COMPONENT)
      throw refusal(
        "not-found",
        `That node has no component ${quote(component)}`,
        `It has ${errorOutput.split("\n").join(", ")}.`,
      );
    if (exitCode !== 0) throw failure("command-failed", `Reading the log failed: ${errorOutput}`);
    // This prints only with --json. Otherwise each line was printed as it came.
    if (!flags.follow) this.print({ lines }, "");
  }
}
