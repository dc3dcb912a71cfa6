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
    ? "Run `brew install qemu`, and then `quorate daemon stop`."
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
    const { stderr = "", killed } = error as { stderr?: string; killed?: boolean };
    const said = killed ? stderr.split("\n")[0] || `${program} did not finish` : fatalLine(stderr);
    throw failure("qemu-failed", said ?? messageOf(error));
  }
}

/** The shared network needs the `stream` backend, which came with 7.2. */
export async function assertQemuIsRecent(): Promise<void> {
  const [version, major, minor] = (await runProgram(QEMU, ["--version"])).match(/(\d+)\.(\d+)/) ?? [];
  if (Number(major) * 100 + Number(minor) < 702)
    throw failure("no-qemu", `${QEMU} has the version ${version}, and guests need 7.2 or later`, INSTALL_HINT);
}

/** QEMU has firmware for x86 built in, but an Arm guest needs a UEFI image. */
export function armFirmware(): string {
  const beside = (process.env.PATH ?? "")
    .split(delimiter)
    .map((bin) => join(bin, "../share/qemu/edk2-aarch64-code.fd"));
  const found = ["/usr/share/qemu-efi-aarch64/QEMU_EFI.fd", "/usr/share/edk2/aarch64/QEMU_EFI.fd", ...beside].find(
    existsSync,
  );
  if (!found) throw failure("no-qemu", "This machine has no UEFI firmware for arm64 guests", INSTALL_HINT);
  return found;
}
