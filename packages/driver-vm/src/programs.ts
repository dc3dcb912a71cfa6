// Finding and running QEMU's programs on this machine.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { errnoOf, failure, fatalLine, messageOf } from "@quorate/sdk";

export const IS_ARM = process.arch === "arm64";
export const QEMU = IS_ARM ? "qemu-system-aarch64" : "qemu-system-x86_64";

const INSTALL_HINT =
  process.platform === "darwin"
    ? "Run `brew install qemu`, and then `quorate daemon stop`, so that the next daemon gets your PATH."
    : `Install QEMU 7.2 or later. On Debian and Ubuntu: apt-get install qemu-utils ${IS_ARM ? "qemu-system-arm qemu-efi-aarch64" : "qemu-system-x86"}`;

export const notInstalled = (program: string): Error =>
  failure("no-qemu", `${program} is not on the daemon's PATH`, INSTALL_HINT);

export async function runProgram(
  program: string,
  args: readonly string[],
  options: { cwd?: string; timeout?: number } = {},
): Promise<string> {
  try {
    const running = promisify(execFile)(program, args, { timeout: 60_000, killSignal: "SIGKILL", ...options });
    running.child.stdin?.on("error", () => undefined).end();
    return (await running).stdout;
  } catch (error) {
    if (errnoOf(error) === "ENOENT") throw notInstalled(program);
    const { stderr = "", killed: timedOut } = error as { stderr?: string; killed?: boolean };
    const cause = timedOut ? stderr.split("\n")[0] || `${program} did not finish` : fatalLine(stderr);
    throw failure("qemu-failed", cause ?? messageOf(error));
  }
}

/** The network between guests needs `-netdev stream`, which came with QEMU 7.2. */
export async function assertQemuIsRecent(): Promise<void> {
  const [version, major, minor] = (await runProgram(QEMU, ["--version"])).match(/(\d+)\.(\d+)/) ?? [];
  if (Number(major) < 7 || (Number(major) === 7 && Number(minor) < 2))
    throw failure("no-qemu", `${QEMU} is version ${version}, and guests need 7.2 or later`, INSTALL_HINT);
}

/** QEMU has firmware for x86 built in, but an Arm guest needs a UEFI image. */
export function armFirmware(): string {
  const fromDistribution = ["/usr/share/qemu-efi-aarch64/QEMU_EFI.fd", "/usr/share/edk2/aarch64/QEMU_EFI.fd"];
  const binFolders = (process.env.PATH ?? "").split(delimiter);
  const shippedWithQemu = binFolders.map((bin) => join(bin, "../share/qemu/edk2-aarch64-code.fd"));
  const found = [...fromDistribution, ...shippedWithQemu].find(existsSync);
  if (!found) throw failure("no-qemu", "This machine has no UEFI firmware for arm64 guests", INSTALL_HINT);
  return found;
}
