// Has `ssh` log in, as the master of a shared connection. Commands and forwarded ports then go through ssh2 as ever.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { abortable, within } from "@quorate/sdk";
import type { Client } from "ssh2";
import askpassScript from "./askpass.sh";
import type { OpenSsh } from "./config.ts";
import { Dialogue } from "./dialogue.ts";
import { endLastLine } from "./host-keys.ts";
import { ALIVE_EVERY_MS, CONNECT_WITHIN_MS, LOGIN_WITHIN_MS, type Login, MOST_UNANSWERED } from "./login.ts";
import masterScript from "./master.sh";
import { clientOfMaster } from "./mux.ts";

const LOGGED_IN = "logged-in";

type Options = Record<string, string | number | false | undefined>;

function hostKeyOptions({ destination }: Login, { settings }: OpenSsh, folder: string): Options {
  if (destination.hostKey)
    return {
      UserKnownHostsFile: join(folder, "known_hosts"),
      GlobalKnownHostsFile: "/dev/null",
      KnownHostsCommand: settings.has("knownhostscommand") && "none",
      VerifyHostKeyDNS: "no",
      NoHostAuthenticationForLocalhost: "no",
      CheckHostIP: "no",
      UpdateHostKeys: "no",
      StrictHostKeyChecking: "ask",
    };
  const [checking] = settings.get("stricthostkeychecking") ?? [];
  // With `no`, ssh goes on past a changed or revoked key, but then sends no password and forwards no port. Quorate
  // would do both, and hand over the cluster's keys.
  const wanted = destination.hostKeys ?? (checking === "false" && "accept-new");
  return { StrictHostKeyChecking: !(wanted === "ask" && checking === "true") && wanted };
}

/** These come before the user's settings, and so win. One that an older ssh lacks is given only if the user has it. */
function optionsFor(login: Login, openSsh: OpenSsh, folder: string): string[] {
  const { settings, jumpHosts } = openSsh;
  const seconds = (ms: number): number => Math.ceil((ms * login.caller.timeoutScale) / 1000);
  const waitsForEver = settings.get("connecttimeout")?.includes("none") && !settings.has("proxycommand");
  const options: Options = {
    ControlMaster: "yes",
    ControlPath: join(folder, "control"),
    ControlPersist: "no",
    ForkAfterAuthentication: settings.has("forkafterauthentication") && "no",
    ClearAllForwardings: "yes",
    PermitLocalCommand: "yes",
    LocalCommand: `echo ${LOGGED_IN}`,
    LogLevel: "INFO",
    FingerprintHash: "sha256",
    BatchMode: "no",
    ConnectTimeout: waitsForEver && seconds(CONNECT_WITHIN_MS * (1 + jumpHosts.length)),
    ServerAliveInterval: seconds(ALIVE_EVERY_MS),
    ServerAliveCountMax: MOST_UNANSWERED,
    // Before 8.5, which brought this setting's name, a host's question could pose as ssh's own for a passphrase.
    KbdInteractiveAuthentication: !settings.has("pubkeyacceptedalgorithms") && "no",
    ...hostKeyOptions(login, openSsh, folder),
  };
  return Object.entries(options).flatMap(([name, value]) => (value ? ["-o", `${name}=${value}`] : []));
}

export async function logInWithOpenSsh(login: Login, openSsh: OpenSsh): Promise<Client> {
  const { destination, config, caller } = login;
  // ssh does without a known_hosts that is absent or read-only.
  await endLastLine(config).catch(() => undefined);
  await mkdir(caller.folder, { recursive: true, mode: 0o700 });
  // A socket's path must be short, and /tmp may forbid programs.
  const folder = await mkdtemp("/tmp/quorate-ssh-");
  const askpass = join(caller.folder, basename(folder));
  await writeFile(askpass, askpassScript, { mode: 0o700 });
  if (destination.hostKey?.includes(" ")) await writeFile(join(folder, "known_hosts"), `* ${destination.hostKey}\n`);

  const args = ["-N", ...optionsFor(login, openSsh, folder), ...openSsh.args];
  // Before 8.4, ssh runs SSH_ASKPASS only if it has a DISPLAY and no terminal.
  const asking = { SSH_ASKPASS: askpass, SSH_ASKPASS_REQUIRE: "force", QUORATE_LOGIN: folder };
  // ssh runs its commands with SHELL, which for a service's user may be nologin.
  const env = { DISPLAY: "none", ...openSsh.variables.env, ...asking, SHELL: "/bin/sh" };
  const child = spawn("/bin/sh", ["-c", masterScript, "master", ...args], { env, detached: true });
  const stop = (): void => void child.stdin.destroy();
  child.once("exit", stop).stdin.on("error", () => undefined);

  const dialogue = new Dialogue(login, openSsh);
  child.stderr.on("data", (chunk) => dialogue.hear(String(chunk)));
  const loggedIn = async (): Promise<Client> => {
    const closed = once(child, "close");
    closed.catch(() => undefined);
    for await (const line of createInterface({ input: child.stdout })) {
      if (line.startsWith("? ")) child.stdin.write(`${dialogue.answer(line.slice(2))}\n`);
      if (line !== LOGGED_IN) continue;
      const client = await clientOfMaster(connect(join(folder, "control")).once("close", stop));
      // No other program gets to use this login.
      await Promise.all([folder, askpass].map((path) => rm(path, { recursive: true, force: true })));
      return client;
    }
    await closed;
    throw await dialogue.fault();
  };
  try {
    return await within(LOGIN_WITHIN_MS * caller.timeoutScale, undefined, (signal) => abortable(loggedIn(), signal));
  } catch (error) {
    stop();
    throw error;
  }
}
