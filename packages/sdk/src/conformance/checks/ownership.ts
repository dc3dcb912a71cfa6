import { ifUnsupported } from "../../remote/protocol.ts";
import { within } from "../../time.ts";
import { defineCheck, demand, NotImplemented, rejects } from "../check.ts";
import { demandStates, withMark } from "../observe.ts";
import { STEP_MS } from "../trial.ts";

/** Taking over a running machine is quick. A slower `ensure` is booting a new machine, which is allowed. */
const TAKEOVER_MS = 10_000;

export const find = defineCheck({
  id: "find",
  title: "`find` gives the cluster's id to a fleet that has only its name",
  async run(trial, call) {
    const ids = await trial.namesake().find?.(call).catch(ifUnsupported);
    if (!ids) throw new NotImplemented("the driver has no `find`");
    const { id } = trial.request.cluster;
    demand(ids.includes(id), `\`find\` gives ${ids.join(", ") || "nothing"}, and the cluster's id is ${id}`);
  },
});

export const ownership = defineCheck({
  id: "ownership",
  title: "A cluster with another id and the same names cannot see, use, take or release the machines",
  withinMs: STEP_MS,
  run: (trial, call) =>
    withMark(trial, call, async (mark) => {
      const [first, second] = trial.machines;
      const other = trial.namesake();
      const reaches = async (machine: string): Promise<boolean> => mark.isOn(machine, other).catch(() => false);
      demandStates(trial, "For another cluster id", await other.list(call), ["none", "none"]);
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
        demandStates(trial, `After ${when}`, await trial.fleet.list(call), ["running", "running"]);
        await mark.demandKept(when);
      } catch (error) {
        // Bring the machines back, so that this failure does not fail the later checks too.
        await Promise.allSettled(trial.machines.map((machine) => trial.fleet.ensure(machine, call)));
        throw error;
      }
    }),
});
