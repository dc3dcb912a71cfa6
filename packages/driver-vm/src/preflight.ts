// Why guests cannot be made. No I/O.
import { type FleetRequest, gibibytes, type Problem, problem } from "@quorate/sdk";
import { type MachineSettings, type Settings, sizesOf } from "./settings.ts";

export type VmRequest = FleetRequest<Settings, MachineSettings>;

const MIB = 2 ** 20;
/** For the guest's own kernel and services, which a container would share. */
const SYSTEM_BYTES = 256 * MIB;

export function* memoryProblems({ settings, machines }: VmRequest, hostBytes: number): Generator<Problem> {
  let total = 0;
  for (const machine of machines) {
    const [has, needs] = [
      sizesOf(settings, machine.settings).memoryMiB * MIB,
      machine.needs.memoryBytes + SYSTEM_BYTES,
    ];
    total += has;
    if (has < needs)
      yield problem(
        "low-memory",
        `${machine.name} would have ${has / MIB} MiB of memory, and needs ${Math.ceil(needs / MIB)} MiB`,
        "Raise `driver.memory`, or its own `machine.memory`.",
      );
  }
  if (total > hostBytes)
    yield problem(
      "low-memory",
      `The guests would have ${gibibytes(total)} of memory in all, and this machine has ${gibibytes(hostBytes)}`,
      "Lower `driver.memory`, or use fewer nodes.",
    );
}

export function* diskProblems({ settings, machines }: VmRequest, imageMiB: number): Generator<Problem> {
  for (const machine of machines) {
    const { diskMiB } = sizesOf(settings, machine.settings);
    if (diskMiB < imageMiB)
      yield problem(
        "low-disk",
        `${machine.name}'s disk would have ${diskMiB} MiB, and the image alone has ${imageMiB} MiB`,
        "Raise `driver.disk`, or its own `machine.disk`.",
      );
  }
}
