// Usage: npm run bench -- [--pairs N] [NAME...]
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { atRest, inARow, startUp } from "./alone.ts";
import { describe, isMet, type Verdict } from "./figures.ts";
import { Operator } from "./operator.ts";
import { manyAgents, manyClusters } from "./scale.ts";
import { otherShape, threeServers } from "./versus-kind.ts";
import { grow, onHosts, upgrade } from "./versus-stock.ts";

const { values, positionals } = parseArgs({
  options: { pairs: { type: "string", default: "5" } },
  allowPositionals: true,
});
const pairs = Number(values.pairs);

const BENCHMARKS = new Map<string, (operator: Operator, pairs: number) => Promise<Verdict[]>>([
  ["three", threeServers],
  ["one", otherShape("Create 1 server", { servers: 1, agents: 0 }, 0.7)],
  ["seven", otherShape("Create 5 servers and 2 agents", { servers: 5, agents: 2 }, 0.3)],
  ["grow", grow],
  ["ssh", onHosts],
  ["upgrade", upgrade],
  ["row", inARow],
  ["rest", atRest],
  ["list", startUp],
  ["agents", manyAgents],
  ["clusters", manyClusters],
]);

if (!Number.isInteger(pairs) || pairs < 1 || !positionals.every((name) => BENCHMARKS.has(name))) {
  console.error(`Usage: npm run bench -- [--pairs N] [NAME...]. The names are ${[...BENCHMARKS.keys()].join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.versions.node}, on ${cpus().length} cores`);
for (const [name, measure] of BENCHMARKS) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  const operator = new Operator();
  for (const verdict of await measure(operator, pairs).finally(() => operator.leave())) {
    console.log(describe(verdict));
    if (!isMet(verdict)) process.exitCode = 1;
  }
}
