// Whether anything starts this daemon when its machine boots. It asks each time, since a unit can be disabled.
import { userInfo } from "node:os";
import {
  agentOf,
  hasSystemd,
  homeFolder,
  installedFile,
  isLoaded,
  lingers,
  messageOf,
  propertyOf,
  STARTS_AT_BOOT,
  type Unit,
  unitOf,
  unitRunning,
  within,
} from "@quorate/sdk/internal";

const ASK_WITHIN_MS = 3000;

export interface NotAtBoot {
  readonly why: string;
  readonly fix: string;
  /** Set if it does start at boot, and only a crash would end it. */
  readonly unsupervised?: true;
}

const NOT_SET = "the daemon is not set to start at boot";
const INSTALL = "run `quorate daemon install` there";
const UNKNOWN = "nothing is known to start the daemon at boot";
const DECLARE = `${STARTS_AT_BOOT}=1 in the daemon's environment`;

const isEnabled = async (unit: Unit, signal: AbortSignal): Promise<boolean> =>
  (await propertyOf(unit, "UnitFileState", signal)) === "enabled" && (!unit.user || lingers());

/** The unit that comes with the package serves the default home. Only root can start it, so a command does without. */
async function outsidePackagedUnit(home: string, signal: AbortSignal): Promise<NotAtBoot | undefined> {
  const name = `quorate@${userInfo().username}.service`;
  if (home !== homeFolder({}) || !(await isEnabled({ name, user: false }, signal))) return undefined;
  const fix = `run \`quorate daemon stop && sudo systemctl start ${name}\` there`;
  return { why: `the daemon runs outside ${name}`, fix, unsupervised: true };
}

async function ask(home: string, foreground: boolean, signal: AbortSignal): Promise<NotAtBoot | undefined> {
  // A foreground daemon may be the child of a supervisor that cannot be asked.
  const unset = foreground
    ? { why: UNKNOWN, fix: `${INSTALL}, or set ${DECLARE} if something does` }
    : { why: NOT_SET, fix: INSTALL };
  if (process.platform === "darwin")
    return installedFile(home) && (await isLoaded(agentOf(home).target, signal)) ? undefined : unset;
  if (!hasSystemd())
    return {
      why: UNKNOWN,
      fix: `have its init system or container engine run \`quorate daemon run\`, with ${DECLARE}`,
    };
  const own = foreground ? await unitRunning(process.pid, signal) : undefined;
  if (!own && installedFile(home) && (await isEnabled(unitOf(home), signal))) return undefined;
  if (!own) return (await outsidePackagedUnit(home, signal)) ?? unset;
  if (await isEnabled(own, signal)) return undefined;
  const enable = own.user ? "loginctl enable-linger && systemctl --user enable" : "sudo systemctl enable";
  return { why: NOT_SET, fix: `run \`${enable} ${own.name}\` there` };
}

export async function whyNotAtBoot(home: string, foreground: boolean): Promise<NotAtBoot | undefined> {
  if (process.env[STARTS_AT_BOOT] === "1") return undefined;
  return within(ASK_WITHIN_MS, undefined, (signal) => ask(home, foreground, signal)).catch((error: unknown) => ({
    why: `${UNKNOWN} (${messageOf(error)})`,
    fix: INSTALL,
  }));
}
