import { type ChildProcess, spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { runtimeArguments } from "@quorate/sdk/internal";

/** The build puts the daemon beside the CLI's bundle. */
export const DAEMON_ENTRY = new URL("daemon.js", import.meta.url);

/** The daemon's own setting, and what finds or downloads programs and charts. It outlives this shell, so no others. */
const INHERITED =
  /^(QUORATE_STARTS_AT_BOOT|PATH|HOME|TZ|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|DENO_(DIR|CERT|TLS_CA_STORE)|XDG_CONFIG_HOME|HELM_(CONFIG_HOME|REGISTRY_CONFIG|REPOSITORY_CONFIG))$/i;

export const daemonEnvironment = (): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = ""]) => (INHERITED.test(name) ? [[name, value]] : [])),
  );

/** For `process.execPath`. */
export const daemonArguments = (home: string): string[] => [...runtimeArguments(), fileURLToPath(DAEMON_ENTRY), home];

export function spawnDaemon(home: string, log: number): ChildProcess {
  const child = spawn(process.execPath, daemonArguments(home), {
    cwd: home,
    env: daemonEnvironment(),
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
