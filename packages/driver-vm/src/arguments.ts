// QEMU's command lines. QEMU runs in the guest's folder, so that paths need no quoting and fit a socket's limit.
import { LOOPBACK } from "@quorate/sdk";
import { macsOf, type Networks } from "./network.ts";
import { armFirmware, IS_ARM } from "./programs.ts";
import type { Sizes } from "./settings.ts";

export type Accelerator = "kvm" | "hvf" | "tcg";

export const FILES = { disk: "disk.qcow2", seed: "seed", console: "console.log", cable: "net.sock" } as const;

export const BARE = ["-nodefaults", "-no-user-config", "-display", "none"];

export function boardArguments(accelerator: Accelerator): string[] {
  // Five levels of page tables only make emulation slower.
  const emulated = IS_ARM ? "cortex-a72" : "max,la57=off";
  return [
    ...["-accel", accelerator, "-cpu", accelerator === "tcg" ? emulated : "host"],
    // Without graphics, the BIOS writes to the console too.
    ...(IS_ARM ? ["-machine", "virt,gic-version=max", "-bios", armFirmware()] : ["-machine", "q35,graphics=off"]),
  ];
}

export interface Hardware extends Sizes {
  readonly name: string;
  readonly uuid: string;
  readonly slot: number;
  readonly networks: Networks;
}

export function guestArguments(
  { name, uuid, slot, cpus, memoryMiB, networks }: Hardware,
  accelerator: Accelerator,
): string[] {
  const macs = macsOf(slot);
  const options: [string, string][] = [
    ["-name", name],
    ["-uuid", uuid],
    ["-smp", String(cpus)],
    ["-m", `${memoryMiB}M`],
    ["-serial", `file:${FILES.console}`],
    ["-drive", `if=none,id=disk,format=qcow2,discard=unmap,file=${FILES.disk}`],
    ["-device", "virtio-blk-pci,drive=disk,bootindex=0"],
    // QEMU shows the folder as a FAT disk, with the label that cloud-init looks for.
    ["-blockdev", `driver=vvfat,node-name=seed,dir=${FILES.seed},label=CIDATA,read-only=on`],
    ["-device", "virtio-blk-pci,drive=seed"],
    // With port 0, QEMU picks a free port at each start.
    ["-netdev", `user,id=outside,ipv6=off,net=${networks.outside},hostfwd=tcp:${LOOPBACK}:0-:22`],
    ["-device", `virtio-net-pci,netdev=outside,mac=${macs.outside},romfile=`],
    ["-netdev", `stream,id=shared,server=on,addr.type=unix,addr.path=${FILES.cable}`],
    ["-device", `virtio-net-pci,netdev=shared,mac=${macs.shared},romfile=`],
    ["-device", "virtio-rng-pci"],
  ];
  // A stock image's GRUB may expect a screen.
  return [...boardArguments(accelerator), ...options.flat(), ...(IS_ARM ? [] : ["-vga", "std"])];
}
