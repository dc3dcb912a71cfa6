import { randomBytes } from "node:crypto";
import { PassThrough, Readable, Writable } from "node:stream";
import { capture } from "../../machine/run.ts";
import { abortable } from "../../time.ts";
import { defineCheck, demand } from "../check.ts";

/** More than one message on the bus can hold. */
const LARGE_BYTES = 1_500_000;

class Collected extends Writable {
  private readonly chunks: Buffer[] = [];

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.chunks.push(chunk);
    done();
  }

  get bytes(): Buffer {
    return Buffer.concat(this.chunks);
  }
}

export const binary = defineCheck({
  id: "binary",
  title: "Large binary data passes both ways, with the two outputs kept apart",
  async run({ fleet, machines }, call) {
    const scripts = { stdout: "cat; printf aside >&2", stderr: "cat >&2; printf aside" };
    for (const [name, script] of Object.entries(scripts)) {
      const data = randomBytes(LARGE_BYTES);
      const [stdout, stderr] = [new Collected(), new Collected()];
      const command = { argv: ["bash", "-c", script], stdin: Readable.from([data]), stdout, stderr };
      await fleet.exec(machines[0], command, call);
      const [echo, other] = name === "stdout" ? [stdout.bytes, stderr.bytes] : [stderr.bytes, stdout.bytes];
      demand(echo.equals(data), `${data.length} random bytes came back on ${name} as ${echo.length} that differ`);
      demand(
        other.toString() === "aside",
        `With data on ${name}, the other output should have had 5 bytes, and had ${other.length}`,
      );
    }
  },
});

export const streaming = defineCheck({
  id: "streaming",
  title: "Input and output flow while the command runs",
  async run({ fleet, machines }, call) {
    const [stdin, stdout] = [new PassThrough(), new PassThrough()];
    const script = 'echo 0; while read -r number; do echo "$((number + 1))"; done';
    let heard = "";
    // Each line is sent only once the one before has been answered.
    stdout.on("data", (chunk: Buffer) => {
      heard += chunk;
      if (!heard.endsWith("\n") || stdin.writableEnded) return;
      const last = Number(heard.trim().split("\n").at(-1));
      if (last < 3) stdin.write(`${last}\n`);
      else stdin.end();
    });
    const running = fleet.exec(machines[0], { argv: ["bash", "-c", script], stdin, stdout }, call);
    await abortable(running, call.signal).finally(() => stdin.end());
    demand(heard === "0\n1\n2\n3\n", `An exchange of four lines over stdin and stdout gave ${JSON.stringify(heard)}`);
  },
});

export const looseEnds = defineCheck({
  id: "loose-ends",
  title: "A command can run without `stdin`, leave its input unread, and run without `stdout` and `stderr`",
  async run({ fleet, machines: [machine] }, call) {
    const { exitCode } = await fleet.exec(machine, { argv: ["cat"] }, call);
    demand(exitCode === 0, `Without \`stdin\`, cat exits with ${exitCode}`);
    const { stdout } = await capture(
      fleet,
      machine,
      { argv: ["echo", "done"], input: Buffer.alloc(LARGE_BYTES) },
      call,
    );
    demand(stdout.toString() === "done\n", "A command that left its input unread lost its output");
    const script = 'head -c "$0" /dev/zero && head -c "$0" /dev/zero >&2';
    const unheard = await fleet.exec(machine, { argv: ["bash", "-c", script, String(LARGE_BYTES)] }, call);
    demand(unheard.exitCode === 0, `Without \`stdout\` and \`stderr\`, writing to them exits with ${unheard.exitCode}`);
  },
});

export const outputsOpen = defineCheck({
  id: "outputs-open",
  title: "`exec` delivers all output before it returns, and leaves the outputs open",
  async run({ fleet, machines }, call) {
    const outputs = { stdout: new Collected(), stderr: new Collected() };
    await fleet.exec(machines[0], { argv: ["bash", "-c", "printf stdout; printf stderr >&2"], ...outputs }, call);
    for (const [name, output] of Object.entries(outputs)) {
      demand(output.writable, `\`${name}\` was closed`);
      demand(output.bytes.toString() === name, `When \`exec\` returned, \`${name}\` held "${output.bytes}"`);
    }
  },
});
