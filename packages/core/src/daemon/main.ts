// The daemon's process. Its arguments are QUORATE_HOME and perhaps `foreground`. It logs JSON lines to standard output.
import { chmod, mkdir } from "node:fs/promises";
import { resolve } from "node:path";
import { cannotWrite, DAEMON_EXISTS, problemOf } from "@quorate/sdk/internal";
import { compose } from "./container.ts";
import { serve } from "./daemon.ts";
import { claimHome } from "./lock.ts";
import { openLog } from "./log.ts";
import { adjustReserve } from "./reserve.ts";

const log = openLog();

function die(err: unknown): never {
  const problem = problemOf(err);
  log.fatal(problem.code === "unexpected" ? { problem, err } : { problem }, problem.message);
  process.exit(1);
}

async function main(home: string, foreground: boolean): Promise<number> {
  process.umask(0o077);
  await mkdir(home, { recursive: true });
  await chmod(home, 0o700);
  process.chdir(home);
  await adjustReserve(home).catch((err: unknown) => log.warn({ err }, "cannot keep a reserve on the disk"));
  if (!(await claimHome().catch(cannotWrite(home)))) return DAEMON_EXISTS;

  const stopping = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => stopping.abort(signal));
  await serve(compose(home, new URL(import.meta.url), log, foreground), { home, foreground }, stopping, log);
  return 0;
}

// Records are written atomically, so after a bug the safe course is to exit and let a new daemon resume.
process.on("uncaughtException", die);
process.on("unhandledRejection", die);
main(resolve(process.argv[2] ?? "."), process.argv[3] === "foreground").then((status) => process.exit(status), die);
