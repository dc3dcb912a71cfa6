import { type Call, installFiles, type MachineFile } from "@quorate/sdk/internal";
import type { Session } from "../session/session.ts";
import { type Change, change, script } from "../session/shell.ts";
import runScript from "./run-at-boot.sh";
import { unitFile } from "./units.ts";

interface BootScript extends Pick<Change, "mark" | "digest"> {
  readonly name: string;
  readonly purpose: string;
  readonly source: string;
  /** Addresses, ranges and DNS names only, since they go into a unit file. */
  readonly args: readonly string[];
  readonly files?: readonly MachineFile[];
}

/** Runs a script on the machine now, and again at each boot. */
export async function runAtBoot(session: Session, node: string, boot: BootScript, call: Call): Promise<void> {
  const { name, purpose, source, args, files = [], mark, digest } = boot;
  const path = `/etc/quorate/${name}`;
  const unit = unitFile(
    `quorate-${name}`,
    { Description: `Quorate: ${purpose}`, After: "network-online.target", Before: "kubelet.service" },
    {
      Type: "oneshot",
      RemainAfterExit: "yes",
      Restart: "on-failure",
      RestartSec: "2",
      ExecStart: `${path} ${args.join(" ")}`,
    },
  );
  const own = [{ path, content: source, mode: 0o755 }, unit];
  const command = await installFiles([...files, ...own], script(purpose, runScript, name, ...args));
  await change(session, node, { ...command, mark, digest }, call);
}
