import { type Call, installFiles, type MachineFile } from "@quorate/sdk/internal";
import type { Session } from "../session/session.ts";
import { type Change, change, script } from "../session/shell.ts";
import runScript from "./run-at-boot.sh";
import { service } from "./units.ts";
import watchScript from "./watch.sh";

interface BootScript extends Pick<Change, "mark" | "digest"> {
  readonly name: string;
  readonly purpose: string;
  readonly source: string;
  /** Addresses, ranges and DNS names only, since they go into a unit file. */
  readonly args: readonly string[];
  readonly files?: readonly MachineFile[];
}

const WATCH = "/etc/quorate/watch";
const PERIOD_SECONDS = 15;

/**
 * Runs a script that sets routes or firewall rules: now, at each boot, and again whenever the host may have dropped them.
 * So the script must change nothing when all is in place.
 */
export async function runAtBoot(session: Session, node: string, boot: BootScript, call: Call): Promise<void> {
  const { name, purpose, source, args, files = [], mark, digest } = boot;
  const words = [name, ...args].join(" ");
  const unit = service(
    `quorate-${name}`,
    { Description: `Quorate: ${purpose}`, After: "network-online.target", Before: "kubelet.service" },
    { ExecStartPre: `-${WATCH} once ${words}`, ExecStart: `${WATCH} ${PERIOD_SECONDS} ${words}` },
  );
  const own = [
    { path: `/etc/quorate/${name}`, content: source, mode: 0o755 },
    { path: WATCH, content: watchScript, mode: 0o755 },
    unit,
  ];
  const command = await installFiles([...files, ...own], script(purpose, runScript, name, ...args));
  await change(session, node, { ...command, mark, digest }, call);
}
