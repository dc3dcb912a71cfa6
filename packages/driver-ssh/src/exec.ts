import { constants } from "node:os";
import {
  abortable,
  type Command,
  commandMark,
  copy,
  type ExecResult,
  type Secrets,
  unknownOutcome,
  within,
} from "@quorate/sdk";
import type { ClientChannel } from "ssh2";
import type { Pool } from "./pool.ts";
import { commandLine, RootShell } from "./shell.ts";

const KILL_WITHIN_MS = 5000;

export interface Remote {
  readonly host: string;
  readonly pool: Pool;
  readonly secrets: Secrets;
  readonly timeoutScale: number;
}

/** `undefined` if the channel closed without an exit status. */
const exitCodeOf = (channel: ClientChannel): Promise<number | undefined> =>
  new Promise((resolve) => {
    channel.once("exit", (code: number | null, signal?: string) =>
      resolve(code ?? 128 + (constants.signals[signal as "SIGKILL"] ?? 0)),
    );
    channel.once("close", () => resolve(undefined));
  });

async function run(
  { host, pool, secrets }: Remote,
  command: Command,
  entry: string,
  signal: AbortSignal,
  sent: () => void,
): Promise<ExecResult> {
  const line = commandLine(command.argv, entry);
  const shell = new RootShell(host, secrets);
  const channel = await pool.session(shell.command, signal);
  try {
    await shell.enter(channel, signal);
    const ended = Promise.all([
      exitCodeOf(channel),
      copy(channel, command.stdout),
      copy(channel.stderr, command.stderr),
    ]);
    sent();
    channel.write(line);
    if (command.stdin) command.stdin.pipe(channel);
    else channel.end();
    const [exitCode] = await abortable(
      ended.catch(() => []),
      signal,
    );
    if (exitCode === undefined)
      throw unknownOutcome("ssh-unreachable", `The connection to ${host} was lost while a command ran`);
    return { exitCode };
  } finally {
    command.stdin?.unpipe(channel);
    for (const output of [channel, channel.stderr]) output.unpipe().resume();
    channel.close();
  }
}

export async function execOn(remote: Remote, command: Command, signal: AbortSignal): Promise<ExecResult> {
  const { entry, kill } = commandMark();
  let started = false;
  try {
    return await run(remote, command, entry, signal, () => {
      started = true;
    });
  } catch (error) {
    // sshd leaves a command running after a lost connection. One that waits for input would hold its locks for ever.
    if (started && (signal.aborted || command.stdin)) {
      await within(KILL_WITHIN_MS * remote.timeoutScale, undefined, (killing) =>
        run(remote, { argv: kill }, commandMark().entry, killing, () => undefined),
      ).catch(() => undefined);
    }
    throw error;
  }
}
