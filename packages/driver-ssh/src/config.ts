import { userInfo } from "node:os";
import { failure, type Secrets } from "@quorate/sdk";
import { askOpenSsh } from "./openssh.ts";
import type { MachineSettings, Settings } from "./settings.ts";
import { Variables } from "./variables.ts";

const MOST_HOPS = 8;

/**
 * The settings that ssh2 keeps, and those that have no bearing on who is trusted or let in. Any other that is not at
 * its default leaves the login to `ssh`, so that none is ever ignored, however new it is.
 */
const PLAIN = new Set([
  ...["host", "hostname", "port", "user", "proxyjump", "identityfile", "identitiesonly", "gssapiauthentication"],
  ...["hostkeyalias", "userknownhostsfile", "globalknownhostsfile", "stricthostkeychecking", "hashknownhosts"],
  ...["updatehostkeys", "batchmode", "loglevel", "sendenv", "serveraliveinterval", "serveralivecountmax"],
]);

export interface Destination extends Settings, MachineSettings {
  readonly host: string;
  /** For a hop of a ProxyJump list: the hops before it. */
  readonly via?: string;
}

/** What `ssh -G` prints: each setting's values, by its name in lower case. */
type SshSettings = ReadonlyMap<string, readonly string[]>;

/** How to run `ssh` for a host. */
export interface OpenSsh {
  /** They end with the host. */
  readonly args: readonly string[];
  readonly settings: SshSettings;
  readonly variables: Variables;
  /** The names under which `known_hosts` has its jump hosts. */
  readonly jumpHosts: readonly string[];
  /** Whether ssh2 can keep all of the settings. */
  readonly plain: boolean;
}

export interface HostConfig {
  readonly hostname: string;
  readonly port: number;
  readonly user: string;
  readonly identityFiles: readonly string[];
  /** The name under which `known_hosts` has it. */
  readonly knownAs: string;
  readonly knownHostsFiles: readonly string[];
  readonly jump?: Destination;
  /** Absent for a machine that a driver created, and that `ssh` does not know. */
  readonly openSsh?: OpenSsh;
  /** Replaces the usual hints in errors, for such a machine. */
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

function argumentsFor({ host, configFile, user, port, identityFile, via }: Destination): string[] {
  // `user@host` should win over the `user` setting, but ssh would prefer `-l`.
  const options = { F: configFile, l: host.includes("@") ? undefined : user, p: port, i: identityFile, J: via };
  const args = Object.entries(options).flatMap(([flag, value]) => (value ? [`-${flag}`, String(value)] : []));
  return ["-T", ...args, "--", host];
}

function parseSettings(output: string): SshSettings {
  const settings = new Map<string, string[]>();
  for (const [, name = "", value = ""] of output.matchAll(/^(\S+) (.*)$/gm))
    settings.set(name, [...(settings.get(name) ?? []), value]);
  return settings;
}

let defaults: SshSettings | undefined;

async function isPlain(settings: SshSettings): Promise<boolean> {
  defaults ??= parseSettings(await askOpenSsh("ssh", ["-G", "-T", "-F", "/dev/null", "localhost"]));
  const hasTokens = ["identityfile", "userknownhostsfile"].some((name) => /[%$]|~[^/]/.test(`${settings.get(name)}`));
  const isKept = (name: string): boolean => PLAIN.has(name) || `${settings.get(name)}` === `${defaults?.get(name)}`;
  return !hasTokens && [...settings.keys(), ...defaults.keys()].every(isKept);
}

async function resolve(destination: Destination, variables: Variables, hops: number): Promise<HostConfig> {
  if (hops > MOST_HOPS)
    throw failure(
      "ssh-config",
      `The ProxyJump of ${destination.host} leads back to itself`,
      "Give the jump host `ProxyJump none`.",
    );
  const args = argumentsFor(destination);
  const settings = parseSettings(await variables.supplying((env) => askOpenSsh("ssh", ["-G", ...args], env)));
  const all = (name: string): string[] => settings.get(name)?.filter((value) => value !== "none") ?? [];
  const names = ["hostname", "port", "user", "proxyjump", "hostkeyalias"];
  const [hostname = "", port = "22", user = "", jumps, keyAlias] = names.map((name) => all(name)[0]);
  const path = (text: string): string => text.replace(/^~(?=\/)/, () => userInfo().homedir);
  // ssh prints a list of paths with no quotes.
  const paths = (name: string): string[] => all(name).flatMap((list) => list.split(/ (?=[/~])/).map(path));

  const jump = jumps === undefined ? undefined : lastHop(jumps, destination);
  const hop = jump && (await resolve(jump, variables, hops + 1));
  const jumpHosts = hop ? [hop.knownAs, ...(hop.openSsh?.jumpHosts ?? [])] : [];
  return {
    hostname,
    port: Number(port),
    user,
    identityFiles: all("identityfile").map(path),
    knownAs: keyAlias ?? (port === "22" ? hostname : `[${hostname}]:${port}`),
    knownHostsFiles: [...paths("userknownhostsfile"), ...paths("globalknownhostsfile")],
    jump,
    openSsh: { args, settings, variables, jumpHosts, plain: await isPlain(settings) },
  };
}

/** `ssh -G` resolves aliases, Include and Match, and connects to nothing. */
export const resolveConfig = (destination: Destination, secrets: Secrets): Promise<HostConfig> =>
  resolve(destination, new Variables(secrets), 0);
