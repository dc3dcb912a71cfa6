import { failure, messageOf, problemOf } from "@quorate/sdk";
import { type Accelerator, BARE, boardArguments } from "./arguments.ts";
import { ask, IS_ARM, QEMU } from "./programs.ts";
import type { Settings } from "./settings.ts";

const FIRMWARE_WITHIN_MS = 3000;
const NATIVE: Accelerator = process.platform === "darwin" ? "hvf" : "kvm";
/** A user may join the group `kvm`, and a busy machine may fail the trial once. */
const TRIAL_HOLDS_MS = 60_000;

const trials = new Map<Accelerator, { readonly at: number; readonly fault: Promise<string | undefined> }>();

/**
 * In some virtual machines /dev/kvm opens, and a guest then halts while QEMU lives on. So a PC's firmware has to run to its
 * end, which with no disk is a reboot. UEFI has no such end, and on Arm QEMU only has to be running when its time is up.
 */
async function tryOut(accelerator: Accelerator): Promise<string | undefined> {
  const args = [
    ...BARE,
    ...boardArguments(accelerator),
    "-no-reboot",
    ...(IS_ARM ? [] : ["-boot", "reboot-timeout=0"]),
  ];
  try {
    await ask(QEMU, args, { timeout: FIRMWARE_WITHIN_MS });
  } catch (error) {
    if (problemOf(error).code === "no-qemu") throw error;
    if (messageOf(error) !== `${QEMU} did not finish`) return messageOf(error);
    if (!IS_ARM) return "a guest hangs in its firmware";
  }
}

function faultOf(accelerator: Accelerator): Promise<string | undefined> {
  const known = trials.get(accelerator);
  if (known && Date.now() - known.at < TRIAL_HOLDS_MS) return known.fault;
  const fault = tryOut(accelerator);
  trials.set(accelerator, { at: Date.now(), fault });
  fault.catch(() => trials.delete(accelerator));
  return fault;
}

export async function acceleratorFor(wanted: Settings["accel"] = "auto"): Promise<Accelerator> {
  if (wanted === "tcg") return wanted;
  const accelerator = wanted === "auto" ? NATIVE : wanted;
  const fault = await faultOf(accelerator);
  if (fault === undefined) return accelerator;
  if (wanted === "auto") return "tcg";
  throw failure(
    "no-accelerator",
    `${wanted.toUpperCase()} does not work on this machine: ${fault}`,
    `${wanted === "kvm" ? "It needs virtualisation, and the right to open /dev/kvm" : "It needs macOS"}. \`driver.accel: tcg\` emulates instead, slowly.`,
  );
}
