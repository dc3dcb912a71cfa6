import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { Call } from "../../driver.ts";
import { runtimeArguments } from "../../internal/runtime.ts";
import { fatalLine } from "../../machine/run.ts";
import { defineCheck, demand } from "../check.ts";
import { addressesOf, demandStates, withMark } from "../observe.ts";
import type { ProbeRequest, ProbeResult } from "../probe.ts";

/** The build puts this script beside the bundle that contains this module. */
const PROBE = "conformance-probe.js";

async function ask(question: ProbeRequest, { signal }: Call): Promise<ProbeResult> {
  const child = spawn(process.execPath, [...runtimeArguments(), fileURLToPath(new URL(PROBE, import.meta.url))], {
    signal,
  });
  child.stdin.on("error", () => undefined).end(JSON.stringify(question));
  const [[status], stdout, stderr] = await Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  demand(status === 0, `In a fresh process: ${fatalLine(stderr) ?? `it ended with ${status}`}`);
  // The result is the last line, since the driver may have printed to stdout too.
  return JSON.parse(stdout.slice(stdout.lastIndexOf("\n")));
}

export const freshProcess = defineCheck({
  id: "fresh-process",
  title: "A fresh process finds the machines, and runs commands on them",
  run: (trial, call) =>
    withMark(trial, call, async (mark) => {
      const { secrets, ...request } = trial.request;
      const held = [...secrets.keys()].map((name): [string, string] => [name, secrets.get(name) ?? ""]);
      const { listed, outputs } = await ask({ source: trial.source, request, secrets: held, argv: mark.argv }, call);
      demandStates(trial, "In a fresh process", listed, ["running", "running"]);
      const here = addressesOf(await trial.fleet.list(call));
      demand(addressesOf(listed) === here, `A fresh process finds ${addressesOf(listed)}, and this one ${here}`);
      for (const name of trial.machines)
        demand(outputs[name] === `${name}\n`, `In a fresh process, a command for ${name} ran somewhere else`);
    }),
});
