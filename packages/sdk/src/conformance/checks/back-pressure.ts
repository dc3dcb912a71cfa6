import { Readable, Writable } from "node:stream";
import type { Call } from "../../driver.ts";
import { capture } from "../../machine/run.ts";
import { sleep } from "../../time.ts";
import { defineCheck, demand } from "../check.ts";
import { scratchName } from "../observe.ts";
import type { Trial } from "../trial.ts";
import produceScript from "./produce.sh";

const MIB = 2 ** 20;
/** Far more than the windows and socket buffers of any transport hold. */
const MOST_MIB = 64;
const STABLE_POLLS = 3;
const POLL_EVERY_MS = 150;

/** Whether the number of MiB transferred stops growing before it reaches MOST_MIB. */
async function stalls(count: () => number | Promise<number>, { signal }: Call): Promise<boolean> {
  for (let before = -1, quiet = 0; quiet < STABLE_POLLS; await sleep(POLL_EVERY_MS, signal)) {
    const now = await count();
    if (now >= MOST_MIB) return false;
    [before, quiet] = [now, now === before ? quiet + 1 : 0];
  }
  return true;
}

async function holdsOutput(trial: Trial, file: string, call: Call): Promise<void> {
  const [machine] = trial.machines;
  const count = async (): Promise<number> => (await trial.bash(machine, ['cat ~/"$1" || true', file], call)).length;
  let [received, blocked] = [0, true];
  let resume: (() => void) | undefined;
  const stdout = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      received += chunk.length;
      if (blocked) resume = done;
      else done();
    },
  });
  const argv = ["bash", "-c", produceScript, "produce", file, String(MOST_MIB)];
  const running = trial.fleet.exec(machine, { argv, stdout }, call);
  const watch = async (): Promise<boolean> => {
    try {
      while (!resume) await sleep(20, call.signal);
      return await stalls(count, call);
    } finally {
      await trial.bash(machine, [': >~/"$1.go"', file], call);
      blocked = false;
      resume?.();
    }
  };
  const [held] = await Promise.all([watch(), running]);
  demand(held, `A command wrote ${MOST_MIB} MiB while \`stdout\` took nothing`);
  const written = (await count()) * MIB;
  demand(received === written, `A slow reader got ${received} of ${written} bytes`);
}

async function holdsInput(trial: Trial, file: string, call: Call): Promise<void> {
  const [machine] = trial.machines;
  const chunk = Buffer.alloc(MIB / 16);
  let [sent, more] = [0, true];
  const input = new Readable({
    read(): void {
      more &&= sent < MOST_MIB * MIB;
      if (more) sent += chunk.length;
      this.push(more ? chunk : null);
    },
  });
  const script = ': >~/"$0"; until [[ -e ~/$0.go ]]; do sleep 0.1; done; wc -c';
  const running = capture(trial.fleet, machine, { argv: ["bash", "-c", script, file], input }, call);
  const watch = async (): Promise<boolean> => {
    try {
      await trial.bash(machine, ["until [[ -e ~/$1 ]]; do sleep 0.1; done", file], call);
      return await stalls(() => sent / MIB, call);
    } finally {
      more = false;
      await trial.bash(machine, [': >~/"$1.go"', file], call);
    }
  };
  const [held, { stdout }] = await Promise.all([watch(), running]);
  demand(held, `The driver took ${MOST_MIB} MiB from \`stdin\` while the command read nothing`);
  demand(Number(stdout) === sent, `A slow command got ${Number(stdout)} of ${sent} bytes`);
}

export const backPressure = defineCheck({
  id: "back-pressure",
  title: "A slow reader holds up the writer, both ways, and loses nothing",
  run(trial, call) {
    const file = scratchName();
    const remove = (cleanup: Call): Promise<string> => trial.bash(trial.machines[0], ['rm -f ~/"$1"*', file], cleanup);
    return trial.tidying(call, remove, async () => {
      await holdsOutput(trial, `${file}-out`, call);
      await holdsInput(trial, `${file}-in`, call);
    });
  },
});
