// The service that runs a home's daemon: its name, its file, and what systemd or launchd says of it.
import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir, userInfo } from "node:os";
import { basename, dirname, join } from "node:path";
import { sha256 } from "../machine/files.ts";
import { failure, messageOf } from "../problem.ts";

/** With `1` in this variable, a user says that something which Quorate cannot ask starts the daemon at boot. */
export const STARTS_AT_BOOT = "QUORATE_STARTS_AT_BOOT";

export interface Unit {
  readonly name: string;
  /** It belongs to this user's own systemd, and not to the machine's. */
  readonly user: boolean;
}

/** The folder may be gone, while its service is not. */
const realPath = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));

const nameOf = (home: string): string => `quorate-${sha256(realPath(home)).slice(0, 12)}`;

export function unitOf(home: string): Unit & { readonly file: string } {
  const [name, user] = [`${nameOf(home)}.service`, process.getuid?.() !== 0];
  return { name, user, file: join(user ? join(homedir(), ".config/systemd/user") : "/etc/systemd/system", name) };
}

export function agentOf(home: string): Readonly<Record<"label" | "domain" | "target" | "file", string>> {
  const [label, domain] = [nameOf(home), `gui/${process.getuid?.()}`];
  return {
    label,
    domain,
    target: `${domain}/${label}`,
    file: join(homedir(), "Library/LaunchAgents", `${label}.plist`),
  };
}

/** The unit or the agent that `quorate daemon install` has written for this home, if it has. */
export function installedFile(home: string): string | undefined {
  const { file } = process.platform === "darwin" ? agentOf(home) : unitOf(home);
  return existsSync(file) ? file : undefined;
}

/** The test of sd_booted(3). */
export const hasSystemd = (): boolean => existsSync("/run/systemd/system");

/** A user's units start at boot only if the user lingers. */
export const lingers = (): boolean => existsSync(join("/var/lib/systemd/linger", userInfo().username));

/** Runs one of the service manager's programs, and gives its output. */
export function askManager(program: string, args: readonly string[], signal: AbortSignal): Promise<string> {
  // `systemctl --user` needs this variable, which neither `su` nor the daemon's own environment has.
  const env = { ...process.env, XDG_RUNTIME_DIR: `/run/user/${process.getuid?.()}` };
  return new Promise((resolve, reject) => {
    execFile(program, args, { env, signal }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout.trim());
      const cause = stderr.trim() || messageOf(signal.reason ?? error);
      reject(failure("service-failed", `\`${[program, ...args].join(" ")}\` failed: ${cause}`));
    });
  });
}

export const systemctl = ({ user }: Unit, args: readonly string[], signal: AbortSignal): Promise<string> =>
  askManager("systemctl", [...(user ? ["--user"] : []), "--no-ask-password", ...args], signal);

export const propertyOf = (unit: Unit, property: string, signal: AbortSignal): Promise<string> =>
  systemctl(unit, ["show", "--value", "--property", property, unit.name], signal);

/** The unit whose main process is this one or its wrapper. A shell's children lie in a service too, such as cron's. */
export async function unitRunning(pid: number, signal: AbortSignal): Promise<Unit | undefined> {
  const read = (file: string): Promise<string> => readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");
  const [, slices = "", name] = /^\d+:(?:name=systemd)?:(.*)\/([^/]+\.service)$/m.exec(await read("cgroup")) ?? [];
  if (!name) return undefined;
  const unit = { name, user: /\/user@\d+\.service/.test(slices) };
  const [, parent] = /^PPid:\s*(\d+)/m.exec(await read("status")) ?? [];
  return [String(pid), parent].includes(await propertyOf(unit, "MainPID", signal)) ? unit : undefined;
}

/** Whether launchd has this domain or service. */
export const isLoaded = (target: string, signal: AbortSignal): Promise<boolean> =>
  askManager("launchctl", ["print", target], signal).then(
    () => true,
    () => false,
  );
