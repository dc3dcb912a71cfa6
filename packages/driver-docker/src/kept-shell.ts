// An exec costs the engine tens of milliseconds, so brief commands share shells that stay open for a while.
import { randomUUID } from "node:crypto";
import { PassThrough, Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { type Call, type Command, commandMark, type ExecResult, unknownOutcome } from "@quorate/sdk";
import keptShellScript from "./kept-shell.sh";

const IDLE_MS = 5000;
const STATUS_BYTES = 3;

/** Runs a command by itself. If it is aborted, it runs what `kill` then gives, until the command has ended. */
export type Exec = (command: Command, call: Call, kill?: () => string[]) => Promise<ExecResult>;

/** One of a shell's two outputs. */
class Output extends Writable {
  private take?: (chunk: Buffer) => void;

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.take?.(chunk);
    done();
  }

  /** Passes on what comes before the trailer, and resolves with the exit status that follows it. */
  until(trailer: string, sink: Writable | undefined): Promise<number> {
    let held: Buffer = Buffer.alloc(0);
    return new Promise((resolve) => {
      this.take = (chunk) => {
        held = Buffer.concat([held, chunk]);
        const before = Math.max(0, held.length - trailer.length - STATUS_BYTES);
        if (before > 0) sink?.write(held.subarray(0, before));
        held = held.subarray(before);
        if (held.length === trailer.length + STATUS_BYTES && String(held).startsWith(trailer))
          resolve(Number(String(held).slice(trailer.length)));
      };
    });
  }
}

class Shell {
  readonly ended: Promise<unknown>;
  private readonly streams = { stdin: new PassThrough(), stdout: new Output(), stderr: new Output() };
  private readonly aborter = new AbortController();
  private mark = commandMark();

  constructor(exec: Exec) {
    const call = { signal: this.aborter.signal, progress: (): void => undefined };
    this.ended = exec({ argv: ["bash", "-c", keptShellScript], ...this.streams }, call, () => this.mark.kill);
  }

  async run({ argv, stdin, stdout, stderr }: Command, { signal }: Call): Promise<ExecResult> {
    const input = stdin ? (await buffer(stdin)).toString("base64") : "";
    signal.throwIfAborted();
    this.mark = commandMark();
    const trailer = randomUUID();
    const words = [trailer, this.mark.entry, input, ...argv];
    this.streams.stdin.write(`${words.map((word) => Buffer.byteLength(word)).join(" ")}\n${words.join("")}`);
    const finished = Promise.all([
      this.streams.stdout.until(trailer, stdout),
      this.streams.stderr.until(trailer, stderr),
    ]);
    const abort = (): void => {
      this.close();
      this.aborter.abort(signal.reason);
    };
    signal.addEventListener("abort", abort);
    const result = await Promise.race([finished, this.ended]).finally(() => signal.removeEventListener("abort", abort));
    signal.throwIfAborted();
    if (!Array.isArray(result)) throw unknownOutcome("docker-error", `The engine cut off ${argv[0]} while it ran`);
    return { exitCode: result[0] };
  }

  close(): void {
    this.streams.stdin.end();
  }
}

export class KeptShells {
  private readonly idle = new Map<Shell, { readonly boot: string; readonly timer: NodeJS.Timeout }>();

  /** `boot` tells one run of one container from every other. Commands that overlap each get a shell. */
  async run(boot: string, exec: Exec, command: Command, call: Call): Promise<ExecResult> {
    const [shell = this.open(exec)] = [...this.idle].findLast(([, each]) => each.boot === boot) ?? [];
    this.take(shell);
    const result = await shell.run(command, call).catch((error: unknown) => {
      shell.close();
      throw error;
    });
    const timer = setTimeout(() => this.take(shell).close(), IDLE_MS);
    this.idle.set(shell, { boot, timer });
    return result;
  }

  private open(exec: Exec): Shell {
    const shell = new Shell(exec);
    shell.ended.catch(() => undefined).then(() => this.take(shell));
    return shell;
  }

  private take(shell: Shell): Shell {
    clearTimeout(this.idle.get(shell)?.timer);
    this.idle.delete(shell);
    return shell;
  }
}
