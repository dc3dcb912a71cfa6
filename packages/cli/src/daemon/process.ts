import { type ChildProcess, spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { runtimeArguments } from "@quorate/sdk/internal";

/** The build puts the daemon beside the CLI's bundle. */
export const DAEMON_ENTRY = new URL("daemon.js", import.meta.url);

/** The variables needed to find or download nats-server. The daemon outlives this shell, so it gets no others. */
const INHERITED =
  /^(PATH|HOME|TZ|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|DENO_(DIR|CERT|TLS_CA_STORE))$/i;

export function spawnDaemon(home: string, log: number): ChildProcess {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
  const child = spawn(process.execPath, [...runtimeArguments(), fileURLToPath(DAEMON_ENTRY), home], {
    cwd: home,
    env,
    detached: true,
    stdio: ["ignore", log, log],
  });
  child.unref();
  return child;
}

export async function isRunning(pid: number): Promise<boolean> {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  // In a container with no init process, a daemon that has exited stays a zombie.
  return !/\) Z /.test(await readFile(`/proc/${pid}/stat`, "utf8").catch(() => ""));
}
