import { failure } from "@quorate/sdk";
import { probeAccelerator } from "./accelerator-probe.ts";
import type { Accelerator } from "./arguments.ts";
import type { Settings } from "./settings.ts";

const NATIVE: Accelerator = process.platform === "darwin" ? "hvf" : "kvm";
/** Results expire: the user may join the group `kvm`, or the probe may have failed only because the host was busy. */
const PROBE_CACHE_MS = 60_000;

const probes = new Map<Accelerator, { readonly at: number; readonly fault: Promise<string | undefined> }>();

function faultOf(accelerator: Accelerator): Promise<string | undefined> {
  const known = probes.get(accelerator);
  if (known && Date.now() - known.at < PROBE_CACHE_MS) return known.fault;
  const fault = probeAccelerator(accelerator);
  probes.set(accelerator, { at: Date.now(), fault });
  fault.catch(() => probes.delete(accelerator));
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
