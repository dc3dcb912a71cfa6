import { readdir } from "node:fs/promises";
import type { Call } from "../../driver.ts";
import { isPortFree } from "../../ports.ts";
import { ifAbsent } from "../../problem.ts";
import { defineCheck, demand, rejects } from "../check.ts";
import { demandStates, withMark } from "../observe.ts";
import { STEP_MS, type Trial } from "../trial.ts";
import { demandNoProblems } from "./provisioning.ts";

async function demandGone(trial: Trial, machine: string, call: Call): Promise<void> {
  const gone = trial.borrows || (await rejects(() => trial.fleet.exec(machine, { argv: ["true"] }, call), call));
  demand(gone, `\`exec\` gave a result from ${machine}, which was released`);
}

export const releaseOne = defineCheck({
  id: "release-one",
  title: "Releasing one machine leaves the other, and can be repeated",
  withinMs: STEP_MS,
  run: (trial, call) =>
    withMark(trial, call, async (mark) => {
      const [first, second] = trial.machines;
      for (const when of ["After the release of one", "After its second release"]) {
        await trial.fleet.release([second], call);
        demandStates(trial, when, await trial.fleet.list(call), ["running", "none"]);
      }
      await demandGone(trial, second, call);
      await mark.demandKept(`the release of ${second}`, [first]);
    }),
});

export const releaseAll = defineCheck({
  id: "release-all",
  title: "Releasing all leaves nothing behind, and can be repeated",
  withinMs: STEP_MS,
  async run(trial, call) {
    const { cluster, folder } = trial.request;
    for (const when of ["After the release of all", "After a second release of all"]) {
      await trial.reopen().release("all", call);
      demandStates(trial, when, await trial.fleet.list(call), ["none", "none"]);
    }
    await demandGone(trial, trial.machines[0], call);
    await demandNoProblems("For a new cluster with the released one's name", trial.namesake(), call);
    demand(!trial.localPort || (await isPortFree(trial.localPort)), "The endpoint's local port is still taken");
    const left = ((await readdir(folder).catch(ifAbsent)) ?? []).find((name) => name.includes(cluster.id));
    demand(!left, `${left} is still in ${folder}`);
  },
});
