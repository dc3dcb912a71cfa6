import type { Power } from "../../driver.ts";
import { ifUnsupported } from "../../remote/protocol.ts";
import { defineCheck, demand, NotImplemented, rejects } from "../check.ts";
import { addressesOf, demandStates, scratchName, withMark } from "../observe.ts";
import { STEP_MS } from "../trial.ts";

export const power = defineCheck({
  id: "power",
  title: "`power` stops machines, and they return with their disks and addresses",
  withinMs: 2 * STEP_MS,
  async run(trial, call) {
    const { fleet, machines } = trial;
    const [first, second] = machines;
    const turn = async (machine: string, state: Power): Promise<void> => fleet.power?.(machine, state, call);
    const offered = await fleet.power?.(first, "on", call).then(() => true, ifUnsupported);
    if (!offered) throw new NotImplemented("the driver has no `power`");

    await withMark(trial, call, async (mark) => {
      const before = addressesOf(await fleet.list(call));
      const volatile = `/run/${scratchName()}`;
      await Promise.all(machines.map((machine) => trial.bash(machine, [': >"$1"', volatile], call)));
      try {
        for (const when of ["After `off` and `cut`", "After a second `off` and `cut`"]) {
          await Promise.all([turn(first, "off"), turn(second, "cut")]);
          demandStates(trial, when, await fleet.list(call), ["stopped", "stopped"]);
        }
        const refused = await rejects(() => fleet.exec(first, { argv: ["true"] }, call), call);
        demand(refused, "`exec` gave a result from a stopped machine");
      } finally {
        // `power on` and `ensure` must each start a stopped machine.
        await Promise.all([turn(first, "on"), fleet.ensure(second, call)]);
      }
      await mark.demandKept("a stop and a start");
      const listed = await fleet.list(call);
      demandStates(trial, "After `on` and `ensure`", listed, ["running", "running"]);
      demand(addressesOf(listed) === before, `The machines were ${before}, and came back as ${addressesOf(listed)}`);
      for (const machine of machines) {
        const kept = await trial.bash(machine, ["[[ ! -e $1 ]] || echo kept", volatile], call);
        demand(kept === "", `${machine} did not boot again: it still has a file in /run`);
      }
    });
  },
});
