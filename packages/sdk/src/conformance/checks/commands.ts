import { PassThrough } from "node:stream";
import type { Call } from "../../driver.ts";
import { capture, run } from "../../machine/run.ts";
import { problemOf } from "../../problem.ts";
import { abortable, waitFor } from "../../time.ts";
import { defineCheck, demand, rejects } from "../check.ts";
import aliveScript from "./alive.sh";

const ENDS_WITHIN_MS = 10_000;
const TRICKY_ARGUMENTS = [
  ...["two words", "  ", "", "it's", '"quoted"', "back\\slash\\", "line\nbreak\n", "tab\t\r"],
  ...["$(echo run)", "`echo run`", "$HOME", "${x}", "*", "~", "a;b|c&d>e", "#", "!!", "%s %n"],
  ...["žluťoučký 漢字 🙂", "-n", "--", "--help", "A=b", ""],
];

export const root = defineCheck({
  id: "root",
  title: "Commands run as root",
  async run(trial, call) {
    const id = await trial.bash(trial.machines[0], ["id -u"], call);
    demand(id === "0", `Commands run as the user ${id}`);
  },
});

export const argv = defineCheck({
  id: "argv",
  title: "Arguments arrive exactly as they were given",
  async run({ fleet, machines }, call) {
    const output = await run(fleet, machines[0], { argv: ["printf", "%s\\000", ...TRICKY_ARGUMENTS] }, call);
    const arrived = output.toString().split("\0").slice(0, -1);
    for (const [index, sent] of [...TRICKY_ARGUMENTS, undefined].entries()) {
      const [given, got] = [sent, arrived[index]].map((word) => JSON.stringify(word) ?? "nothing");
      demand(given === got, `Argument ${index + 2} was ${given}, and arrived as ${got}`);
    }
  },
});

export const exitCodes = defineCheck({
  id: "exit-codes",
  title: "A command's exit status is a result, whatever it is",
  async run({ fleet, machines }, call) {
    const statusOf = async (...argv: string[]): Promise<number> =>
      (await capture(fleet, machines[0], { argv }, call)).exitCode;
    // ssh and container runtimes use some of these for failures of their own.
    for (const status of [0, 1, 42, 125, 127, 255]) {
      const got = await statusOf("bash", "-c", `exit ${status}`);
      demand(got === status, `A command that exits with ${status} gives ${got}`);
    }
    const killed = await statusOf("bash", "-c", "kill -KILL $$");
    demand(killed > 0, `A command that is killed gives ${killed}`);
    const missing = await statusOf("quorate-has-no-such-program");
    demand(missing > 0, `A program that does not exist gives ${missing}`);
  },
});

export const abort = defineCheck({
  id: "abort",
  title: "Aborting `exec` rejects, and ends the command and its children",
  async run(trial, call) {
    const [machine] = trial.machines;
    const late = { ...call, signal: AbortSignal.abort() };
    const refused = await rejects(() => trial.fleet.exec(machine, { argv: ["true"] }, late), call);
    demand(refused, "`exec` succeeded with a signal that was already aborted");

    const aborter = new AbortController();
    const stdout = new PassThrough();
    const command = { argv: ["bash", "-c", 'sleep 600 & echo "$$ $!"; wait'], stdout };
    const running = trial.fleet.exec(machine, command, { ...call, signal: aborter.signal });
    let output = "";
    const started = new Promise<void>((resolve, reject) => {
      stdout.on("data", (chunk: Buffer) => {
        output += chunk;
        if (output.endsWith("\n")) resolve();
      });
      running.then(() => reject(new Error("A command that sleeps ended at once")), reject);
    });
    await abortable(started, call.signal).finally(() => aborter.abort());

    const pids = output.trim().split(" ");
    const alive = (asking: Call): Promise<string> => trial.bash(machine, [aliveScript, ...pids], asking);
    const kill = (cleanup: Call): Promise<string> => trial.bash(machine, ['kill -KILL "$@"', ...pids], cleanup);
    let left = output.trim();
    const ended = async (waiting: Call): Promise<void> => {
      demand(await rejects(() => running, waiting), "`exec` gave a result although it was aborted");
      await waitFor("the command to end", waiting, async () => {
        left = await alive(waiting);
        demand(left === "", left);
      });
    };
    await trial.tidying(
      call,
      async (cleanup) => left === "" || kill(cleanup),
      () =>
        trial.within(ENDS_WITHIN_MS, call, ended).catch((error: unknown) => {
          demand(
            problemOf(error).code !== "timeout",
            `After the abort, \`exec\` still waits or these processes still run: ${left}`,
          );
          throw error;
        }),
    );
  },
});
