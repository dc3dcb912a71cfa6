import { isIPv4 } from "node:net";
import { overlaps } from "../../cidr.ts";
import type { Call, Fleet } from "../../driver.ts";
import { messageOf } from "../../problem.ts";
import { defineCheck, demand } from "../check.ts";
import { addressesOf, demandStates, withMark } from "../observe.ts";
import { STEP_MS } from "../trial.ts";

export async function demandNoProblems(when: string, fleet: Fleet, call: Call): Promise<void> {
  const problems = (await fleet.check(call)).map(({ message, hint }) => (hint ? `${message}. ${hint}` : message));
  demand(problems.length === 0, `${when}, \`check\` finds: ${problems.join(" ")}`);
}

export const check = defineCheck({
  id: "check",
  title: "`check` accepts a new cluster, and makes no machine",
  boots: false,
  withinMs: STEP_MS,
  async run(trial, call) {
    demandStates(trial, "For a new cluster", await trial.fleet.list(call), ["none", "none"]);
    await demandNoProblems("For a new cluster", trial.fleet, call);
    demandStates(trial, "After `check`", await trial.fleet.list(call), ["none", "none"]);
  },
});

export const ensure = defineCheck({
  id: "ensure",
  title: "`ensure` gives running machines, and `list` agrees",
  async run(trial, call) {
    const listed = await trial.fleet.list(call);
    demandStates(trial, "After `ensure`", listed, ["running", "running"]);
    for (const attempt of trial.attempts) {
      if (attempt.status === "rejected") continue;
      const { name, state, address } = attempt.value;
      demand(state === "running", `\`ensure\` says that ${name} is ${state}`);
      demand(isIPv4(address), `${name} has the address "${address}", which is not IPv4`);
      const same = listed.some((machine) => machine.name === name && machine.address === address);
      demand(same, `\`ensure\` gives ${name} at ${address}, and \`list\` gives ${addressesOf(listed)}`);
      const reserved = trial.request.reservedRanges.find((range) => overlaps(range, `${address}/32`));
      demand(!reserved, `${name} is at ${address}, in the reserved range ${reserved}`);
    }
  },
});

export const concurrency = defineCheck({
  id: "concurrency",
  title: "Two calls of `ensure` at once both give the machine",
  async run({ attempts, machines }) {
    for (const attempt of attempts) {
      const cause = attempt.status === "rejected" && messageOf(attempt.reason);
      demand(cause === false, `One of two calls of \`ensure\` for ${machines[1]} failed: ${cause}`);
    }
  },
});

export const idempotence = defineCheck({
  id: "idempotence",
  title: "`ensure` and `check` leave running machines as they are",
  run: (trial, call) =>
    withMark(trial, call, async (mark) => {
      const before = addressesOf(await trial.fleet.list(call));
      const fleet = trial.reopen();
      await demandNoProblems("With its machines running", fleet, call);
      await mark.demandKept("`check`");
      const after = addressesOf(await Promise.all(trial.machines.map((name) => fleet.ensure(name, call))));
      demand(after === before, `A second \`ensure\` gives ${after}, where there were ${before}`);
      await mark.demandKept("a second `ensure`");
      demandStates(trial, "After a second `ensure`", await fleet.list(call), ["running", "running"]);
    }),
});

export const system = defineCheck({
  id: "system",
  title: "A machine runs systemd, under its own host name",
  async run(trial, call) {
    for (const machine of trial.machines) {
      const seen = await trial.bash(machine, ["uname -n; cat /proc/1/comm 2>/dev/null || uname -s"], call);
      const [hostName, init] = seen.split("\n");
      demand(init === "systemd", `The first process of ${machine} is ${init}, not systemd`);
      demand(trial.borrows || hostName === machine, `${machine} has the host name ${hostName}`);
    }
  },
});
