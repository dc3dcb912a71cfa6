import type { Duplex, Readable } from "node:stream";
import {
  abortable,
  type Call,
  type Command,
  commandMark,
  type ExecResult,
  errnoOf,
  sleep,
  unknownOutcome,
  within,
} from "@quorate/sdk";
import type Docker from "dockerode";
import { demultiplex } from "./frames.ts";

const SETTLE_WITHIN_MS = 5000;

/** Pipes stdin and ignores write errors: a command may exit with input unread, and its output must not be lost. */
function feed(socket: Duplex, stdin: Readable): void {
  const write = socket._write.bind(socket);
  socket._writev = undefined;
  socket._write = (chunk, encoding, done) =>
    write(chunk, encoding, (error) => {
      if (error) stdin.unpipe(socket);
      done();
    });
  stdin.pipe(socket);
}

async function* outputOf(socket: Duplex): AsyncGenerator<Buffer> {
  try {
    yield* socket;
  } catch (error) {
    if (errnoOf(error) !== "ECONNRESET") throw error;
    for (let rest = socket.read(); rest !== null; rest = socket.read()) yield rest;
  }
}

/** Polls for the exit code. `nudge` is called each time that the command is still running. */
function exitCodeOf(exec: Docker.Exec, nudge?: () => Promise<unknown>): Promise<number | undefined> {
  return within(SETTLE_WITHIN_MS, undefined, async (signal) => {
    while (!signal.aborted) {
      const { Running, ExitCode } = await exec.inspect({ abortSignal: signal });
      if (!Running && ExitCode !== null) return ExitCode;
      if (nudge) await abortable(nudge(), signal);
      await sleep(nudge ? 200 : 10);
    }
  });
}

/** If it is aborted, it runs what `kill` gives until the command has ended. The default kills all that it started. */
export async function execIn(
  container: Docker.Container,
  command: Command,
  { signal }: Call,
  kill?: () => string[],
): Promise<ExecResult> {
  const mark = commandMark();
  const attach = { AttachStdin: command.stdin !== undefined, AttachStdout: true, AttachStderr: true };
  const exec = await abortable(
    container.exec({ Cmd: [...command.argv], Env: [mark.entry], User: "0", ...attach }),
    signal,
  );
  const started = exec.start({ hijack: true, stdin: true });
  try {
    const socket = await abortable(started, signal);
    if (command.stdin) feed(socket, command.stdin);
    await abortable(demultiplex(outputOf(socket), command.stdout, command.stderr), signal);
  } catch (error) {
    const end = async (): Promise<unknown> =>
      (await container.exec({ Cmd: kill?.() ?? mark.kill, User: "0" })).start({
        Detach: true,
      });
    await exitCodeOf(exec, end).catch(() => undefined);
    throw error;
  } finally {
    started.then((socket) => socket.destroy()).catch(() => undefined);
  }
  const exitCode = await exitCodeOf(exec);
  if (exitCode === undefined)
    throw unknownOutcome("docker-error", `The engine cut off ${command.argv[0]} while it ran`);
  return { exitCode };
}
