import { Readable, Writable } from "node:stream";
import type { Call, Fleet } from "../driver.ts";
import { failure } from "../problem.ts";

export interface Output {
  readonly exitCode: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

export interface Invocation {
  readonly argv: readonly string[];
  readonly input?: Uint8Array | string | Readable;
  /** What the command is for, as an error should name it. The default is the program's name. */
  readonly purpose?: string;
}

const MOST_MIB = 32;
const BRIEF_BYTES = 2 ** 20;

/** Runs a command, and collects its output in memory. */
export async function capture(
  fleet: Pick<Fleet, "exec">,
  machine: string,
  { argv, input }: Invocation,
  call: Call,
): Promise<Output> {
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  let room = MOST_MIB * 2 ** 20;
  const collectInto = (chunks: Buffer[]): Writable =>
    new Writable({
      write(chunk: Buffer, _encoding, done): void {
        room -= chunk.length;
        if (room >= 0) chunks.push(chunk);
        done();
      },
    });
  const stdin = input === undefined || input instanceof Readable ? input : Readable.from([Buffer.from(input)]);
  const brief = !(input instanceof Readable) && (input?.length ?? 0) <= BRIEF_BYTES;
  const command = { argv, stdin, stdout: collectInto(stdout), stderr: collectInto(stderr), brief };
  const { exitCode } = await fleet.exec(machine, command, call);
  if (room < 0) throw failure("command-failed", `${argv[0]} printed over ${MOST_MIB} MiB on ${machine}`);
  return { exitCode, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() };
}

/** As `capture`, for a command that has to succeed. */
export async function run(
  fleet: Pick<Fleet, "exec">,
  machine: string,
  invocation: Invocation,
  call: Call,
): Promise<Buffer> {
  const { exitCode, stdout, stderr } = await capture(fleet, machine, invocation, call);
  if (exitCode === 0) return stdout;
  const cause = fatalLine(stderr) ?? fatalLine(stdout.toString()) ?? "no output";
  const what = invocation.purpose ?? invocation.argv[0];
  throw failure("command-failed", `${what} failed on ${machine} with exit status ${exitCode}: ${cause}`);
}

/** Patterns for the line that says why a program failed, most reliable first. */
const SEVERITIES = [
  /^(F\d{4} |panic: |fatal\b)|"level":"(fatal|panic)"|"command failed"/i,
  /^(error\b|flag provided but not defined|invalid value |unknown flag)/i,
  /^E\d{4} |"level":"error"/,
];
const NOISE =
  /^(W\d{4} |\[?warn|To see the stack trace|\[preflight\] If you know|tar: (Error is not|Exiting with))|"level":"warn"/i;
const LONGEST_LINE = 600;

/** The line of a program's output that says why it failed, rather than the warnings around it. */
export function fatalLine(output: string): string | undefined {
  const lines = output
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "");
  const severe = SEVERITIES.map((pattern) => lines.findLast((line) => pattern.test(line))).find(Boolean);
  const line = severe ?? lines.findLast((candidate) => !NOISE.test(candidate)) ?? lines.at(-1);
  return line?.replace(/,"stacktrace":.*/, "}").slice(0, LONGEST_LINE);
}

/** The argv that runs a bash script. Values go in as arguments, so the shell never interprets them. */
export const bash = (source: string, ...args: string[]): string[] => ["bash", "-c", source, "quorate", ...args];
