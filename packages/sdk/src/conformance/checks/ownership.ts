import { within } from "../../time.ts";
import { defineCheck, demand, rejects } from "../check.ts";
import { demandStates, statesOf, withMark } from "../observe.ts";
import { STEP_MS } from "../trial.ts";

/** Taking over a running machine is quick. A slower `ensure` is booting a new machine, which is allowed. */
const TAKEOVER_MS = 10_000;

export const ownership = defineCheck({
  id: "ownership",
  title: "A cluster with another id and the same names cannot see, use, take or release the machines",
  withinMs: STEP_MS,
  run: (trial, call) =>
    withMark(trial, call, async (mark) => {
      const [first, second] = trial.machines;
      const other = trial.namesake();
      const reaches = async (machine: string): Promise<boolean> => mark.isOn(machine, other).catch(() => false);
      demandStates("For another cluster id", await other.list(call), statesOf(trial, "none", "none"));
      // A borrowed host must run commands for any cluster, since preflight checks come before the claim.
      if (trial.borrows)
        demand((await other.check(call)).length > 0, "`check` offers claimed hosts to another cluster");
      else demand(!(await reaches(first)), `Another cluster ran a command on ${first}`);

      const ensure = (): Promise<unknown> =>
        within(TAKEOVER_MS, call.signal, (signal) => other.ensure(second, { ...call, signal }));
      try {
        const refused = await rejects(ensure, call);
        demand(refused || !(await reaches(second)), `Another cluster's \`ensure\` took over ${second}`);
        await other.release([first], call);
        await other.release("all", call);
        const when = "another cluster's `ensure` and `release`";
        demandStates(`After ${when}`, await trial.fleet.list(call), statesOf(trial, "running", "running"));
        await mark.demandKept(when);
      } catch (error) {
        // Bring the machines back, so that this failure does not fail the later checks too.
        await Promise.allSettled(trial.machines.map((machine) => trial.fleet.ensure(machine, call)));
        throw error;
      }
    }),
});
