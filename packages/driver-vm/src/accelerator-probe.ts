// Tests an accelerator with a tiny guest. In some VMs, /dev/kvm opens but only interprets, and a real kernel hangs.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, problemOf } from "@quorate/sdk";
import { type Accelerator, BARE, boardArguments } from "./arguments.ts";
import { IS_ARM, QEMU, runProgram } from "./programs.ts";

/** A boot sector's loop. It takes a moment on a real processor, and far longer than the timeout in an interpreter. */
const COUNT_DOWN = [
  [0x66, 0xb9, 0x00, 0xe1, 0xf5, 0x05], // mov ecx, 100000000
  [0x66, 0x49], // dec ecx
  [0x75, 0xfc], // jnz, back to the dec
  [0xb0, 0xfe, 0xe6, 0x64], // mov al, 0xfe; out 0x64, al, which resets the machine
  [0xf4], // hlt
].flat();

/** The firmware does not boot a disk of one sector. */
function bootDisk(): Buffer {
  const disk = Buffer.alloc(2 ** 20);
  disk.set(COUNT_DOWN);
  disk.set([0x55, 0xaa], 510);
  return disk;
}

/** Returns why the accelerator does not work, if it does not. On Arm, QEMU only has to survive until the timeout. */
export async function probeAccelerator(accelerator: Accelerator, withinMs = 3000): Promise<string | undefined> {
  const cwd = await mkdtemp(join(tmpdir(), "quorate-trial-"));
  try {
    await writeFile(join(cwd, "disk"), bootDisk());
    const args = [...BARE, ...boardArguments(accelerator), "-no-reboot", "-drive", "if=virtio,format=raw,file=disk"];
    await runProgram(QEMU, args, { cwd, timeout: withinMs });
  } catch (error) {
    if (problemOf(error).code === "no-qemu") throw error;
    if (messageOf(error) !== `${QEMU} did not finish`) return messageOf(error);
    if (!IS_ARM) return "a trial guest hangs, or is far too slow";
  } finally {
    await rm(cwd, { recursive: true });
  }
}
