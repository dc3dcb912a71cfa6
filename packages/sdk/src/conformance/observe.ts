// The checks observe a machine in two ways: through `list`, and through a marker file on its disk.
import { randomUUID } from "node:crypto";
import type { Call, Fleet, Machine } from "../driver.ts";
import { capture } from "../machine/run.ts";
import { demand } from "./check.ts";
import type { Trial } from "./trial.ts";

const describe = (entries: readonly (readonly [string, string | undefined])[]): string =>
  entries
    .flatMap(([name, state]) => (state ? [`${name} ${state}`] : []))
    .sort()
    .join(", ") || "nothing";

/** Checks the two machines' states. `none` means not the cluster's: unlisted, or `unclaimed` if it is borrowed. */
export function demandStates(
  trial: Trial,
  when: string,
  machines: readonly Machine[],
  states: readonly (Machine["state"] | "none")[],
): void {
  const none = trial.borrows ? "unclaimed" : undefined;
  const wanted = describe(trial.machines.map((name, at) => [name, states[at] === "none" ? none : states[at]]));
  const found = describe(machines.map(({ name, state }) => [name, state]));
  const why = machines.flatMap((machine) => (machine.why ? [` (${machine.why})`] : [])).join("");
  demand(found === wanted, `${when}, \`list\` gives ${found}${why}, and should give ${wanted}`);
}

/** The machines' names and addresses as sorted text, for comparisons and messages. */
export const addressesOf = (machines: readonly Machine[]): string =>
  describe(machines.map(({ name, address }) => [name, `at ${address}`]));

/** A unique name for a file in root's home folder, which survives a reboot on every machine. */
export const scratchName = (): string => `.quorate-conformance-${randomUUID()}`;

interface Mark {
  /** A command that prints the marker file, which holds the machine's name. */
  readonly argv: readonly string[];
  /** Whether the fleet's machine of that name has the marker file. */
  isOn(machine: string, fleet?: Fleet): Promise<boolean>;
  demandKept(after: string, machines?: readonly string[]): Promise<void>;
}

/** Puts a marker file on both machines while `work` runs. */
export function withMark(trial: Trial, call: Call, work: (mark: Mark) => Promise<void>): Promise<void> {
  const file = scratchName();
  const argv = ["bash", "-c", 'cat ~/"$0"', file];
  const isOn = async (machine: string, fleet = trial.fleet): Promise<boolean> => {
    const { stdout } = await capture(fleet, machine, { argv }, call);
    return stdout.toString() === `${machine}\n`;
  };
  const demandKept = async (after: string, machines: readonly string[] = trial.machines): Promise<void> => {
    for (const machine of machines) demand(await isOn(machine), `${machine} lost a file after ${after}`);
  };
  const remove = (cleanup: Call): Promise<unknown> =>
    Promise.allSettled(trial.machines.map((machine) => trial.bash(machine, ['rm -f ~/"$1"', file], cleanup)));
  return trial.tidying(call, remove, async () => {
    const write = 'echo "$2" >~/"$1"; sync ~/"$1"';
    await Promise.all(trial.machines.map((machine) => trial.bash(machine, [write, file, machine], call)));
    await work({ argv, isOn, demandKept });
  });
}
