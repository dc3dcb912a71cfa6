import { userInfo } from "node:os";
import { askOpenSsh } from "./openssh.ts";
import type { MachineSettings, Settings } from "./settings.ts";

export interface Destination extends Settings, MachineSettings {
  readonly host: string;
  /** For a hop of a ProxyJump list: the hops before it. */
  readonly via?: string;
}

export interface HostConfig {
  readonly hostname: string;
  readonly port: number;
  readonly user: string;
  readonly identityFiles: readonly string[];
  readonly identitiesOnly: boolean;
  /** A path, `none`, or `undefined` for the caller's own agent. */
  readonly agent?: string;
  /** The name under which `known_hosts` has it. */
  readonly knownAs: string;
  readonly knownHostsFiles: readonly string[];
  readonly userKnownHostsFile?: string;
  readonly hashKnownHosts: boolean;
  readonly acceptsNew: boolean;
  readonly jump?: Destination;
  readonly proxyCommand?: string;
  /** Replaces the usual hints in errors, for a machine that a driver created and that `ssh` does not know. */
  readonly hints?: { readonly unreachable: string; readonly keySource: string; readonly keyChanged: string };
}

/** The last hop of a ProxyJump list, which is reached through the others. */
function lastHop(list: string, { configFile, hostKeys }: Destination): Destination {
  const hops = list.split(",");
  const hop = hops.pop() ?? "";
  return {
    host: hop.startsWith("ssh://") || !hop.includes(":") ? hop : `ssh://${hop}`,
    via: hops.join(",") || undefined,
    configFile,
    hostKeys,
  };
}

function parseConfig(output: string, destination: Destination): HostConfig {
  const fields = [...output.matchAll(/^(\S+) (.*)$/gm)];
  const all = (key: string): string[] =>
    fields.flatMap(([, name, value = ""]) => (name === key && value !== "none" ? [value] : []));
  const keys = ["hostname", "port", "user", "proxycommand", "proxyjump", "hostkeyalias"];
  const [hostname = "", port = "22", user = "", proxyCommand, jump, keyAlias] = keys.map((key) => all(key)[0]);
  const { homedir, username } = userInfo();
  const tokens: Record<string, string> = {
    "%": "%",
    h: hostname,
    p: port,
    r: user,
    n: destination.host,
    k: keyAlias ?? destination.host,
    d: homedir,
    u: username,
  };
  const expand = (text: string): string => text.replace(/%(.)/g, (token, letter: string) => tokens[letter] ?? token);
  const path = (text: string): string => expand(text).replace(/^~(?=\/)/, () => homedir);
  // ssh prints a list of paths with no quotes.
  const paths = (key: string): string[] => all(key).flatMap((list) => list.split(/ (?=[/~])/).map(path));
  const agent = fields.find(([, name]) => name === "identityagent")?.[2];
  return {
    hostname,
    port: Number(port),
    user,
    identityFiles: all("identityfile").map(path),
    identitiesOnly: all("identitiesonly")[0] === "yes",
    agent: agent && !/^\$?SSH_AUTH_SOCK$/.test(agent) ? path(agent) : undefined,
    knownAs: keyAlias ?? (port === "22" ? hostname : `[${hostname}]:${port}`),
    knownHostsFiles: [...paths("userknownhostsfile"), ...paths("globalknownhostsfile")],
    userKnownHostsFile: paths("userknownhostsfile")[0],
    hashKnownHosts: all("hashknownhosts")[0] === "yes",
    acceptsNew: destination.hostKeys
      ? destination.hostKeys === "accept-new"
      : /^(accept-new|false|no)$/.test(all("stricthostkeychecking")[0] ?? ""),
    jump: jump ? lastHop(jump, destination) : undefined,
    proxyCommand: proxyCommand && expand(proxyCommand),
  };
}

/** `ssh -G` resolves aliases, Include and Match, and connects to nothing. */
export async function resolveConfig(destination: Destination): Promise<HostConfig> {
  const { host, configFile, user, port, identityFile, via } = destination;
  // `user@host` should win over the `user` setting, but ssh would prefer `-l`.
  const options = Object.entries({
    F: configFile,
    l: host.includes("@") ? undefined : user,
    p: port,
    i: identityFile,
    J: via,
  });
  const args = options.flatMap(([flag, value]) => (value === undefined ? [] : [`-${flag}`, String(value)]));
  return parseConfig(await askOpenSsh("ssh", ["-G", "-T", ...args, "--", host]), destination);
}
