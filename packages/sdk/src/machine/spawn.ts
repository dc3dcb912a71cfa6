import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Call, Command, ExecResult } from "../driver.ts";
import { messageOf, unknownOutcome } from "../problem.ts";
import { abortable } from "../time.ts";

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // It ended by itself meanwhile.
  }
}

/**
 * `exec` for a driver that enters its machines through a local program, such as nsenter. An abort kills the program's
 * process group, so a program that only asks a server to run the command also needs a `commandMark`.
 */
export async function spawnCommand(
  { argv: [program = "", ...args], stdin, stdout, stderr }: Command,
  { signal }: Call,
  options: Pick<SpawnOptions, "cwd" | "env"> = {},
): Promise<ExecResult> {
  signal.throwIfAborted();
  const pipeFor = (stream: unknown): "pipe" | "ignore" => (stream ? "pipe" : "ignore");
  const child = spawn(program, args, { ...options, detached: true, stdio: [stdin, stdout, stderr].map(pipeFor) });
  // A command may end with its input unread.
  if (child.stdin) stdin?.pipe(child.stdin).on("error", () => undefined);
  if (stdout) child.stdout?.pipe(stdout, { end: false });
  if (stderr) child.stderr?.pipe(stderr, { end: false });
  const broken = new Promise<never>((_resolve, reject) => stdin?.once("error", reject));
  try {
    const [code, killer] = await abortable(Promise.race([once(child, "close"), broken]), signal);
    return { exitCode: code ?? 128 + constants.signals[killer as NodeJS.Signals] };
  } catch (error) {
    if (child.pid) killGroup(child.pid);
    for (const output of [child.stdout, child.stderr]) output?.unpipe().destroy();
    throw signal.aborted ? error : unknownOutcome("command-lost", `Cannot run ${program}: ${messageOf(error)}`);
  } finally {
    if (child.stdin) stdin?.unpipe(child.stdin);
  }
}
