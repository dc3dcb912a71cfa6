// One seed, from its scenario to its verdict.
import { checkConverged, checkTimers } from "./checks.ts";
import { Clock } from "./clock.ts";
import { Dice } from "./dice.ts";
import { mounted } from "./disk.ts";
import { LOSSES } from "./faults.ts";
import { ClusterFile } from "./file.ts";
import { Site } from "./model/site.ts";
import { User } from "./user.ts";

/** How many seeds an ordinary run has. */
export const SEEDS = 700;

const COLD_START_MS = 5000;
/** Longer than any back-off or grace period. */
const SETTLE_MS = 600_000;
const DAY_MS = 86_400_000;

/** With the numbers of servers that each may begin with. */
const SCENARIOS = {
  create: [1, 3, 3, 5],
  grow: [1, 1, 2, 3],
  shrink: [2, 3, 3, 5],
  swap: [1, 3, 3],
  repair: [3, 3, 5],
  rename: [1, 3, 3],
  scale: [1, 3, 3],
  renew: [1, 3],
  rekey: [1, 3, 3],
  restart: [1, 3],
  recover: [1, 3, 3],
  restore: [1, 3],
};
/** How many machines may be harmed before it begins. */
const HARMED = { repair: [1, 1, 1, 2], recover: [2, 2, 3], shrink: [0, 1], swap: [0, 0, 1], restore: [0, 1] };
/** These change the file, and apply it. Each of the others is a command. */
const EDITS = ["grow", "shrink", "swap", "rename"];

/** Many seeds begin with the same cluster, so each is created once, with no fault. */
const images = new Map();

export const forgetImages = () => images.clear();

async function create(site, file) {
  const { error } = await new User(site, file).run("apply");
  if (error) site.violate("convergence", `with no fault, ${error.message}`);
  if (!site.violation) images.set(`${file}`, site.image());
}

async function play(site, file, scenario) {
  const { clock, dice } = site;
  const user = new User(site, file);
  if (scenario !== "create") {
    site.consent.settleOn(file.texts);
    await clock.sleep(dice.span(COLD_START_MS, 60_000));
    if (scenario === "restore" || dice.chance(0.8)) site.takeSnapshot(site.record, "request");
  }
  const harms = dice.pick(HARMED[scenario] ?? [0]);
  for (let count = harms; count > 0; count--) user.faults.harm(dice.pick([...LOSSES, "loses power"]));
  if (harms > 0) await clock.sleep(dice.span(1000, 120_000));
  if (EDITS.includes(scenario)) file.edit(scenario);

  await user.weatherFaults(scenario === "create" || EDITS.includes(scenario) ? "apply" : scenario);
  await clock.sleep(SETTLE_MS);
  const ending = await user.seeThrough();
  await clock.sleep(SETTLE_MS);
  checkTimers(site, 0);
  if (ending === "converged") checkConverged(site, file);
  return ending;
}

export async function run(site, work) {
  // Stack traces of the errors that polls expect would take most of the time.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  mounted.site = site;
  site.clock.after(DAY_MS, () => site.violate("convergence", "it is still going after a day"));
  const ending = await site.clock.run(work).catch((error) => site.violate("the model", error.message));
  Error.stackTraceLimit = stackTraceLimit;
  mounted.site = undefined;
  return { ending, violation: site.violation, transcript: site.transcript, steps: site.steps, outcomes: site.outcomes };
}

/** In turn, so that each has its share of any range. */
export const scenarioOf = (seed) => Object.keys(SCENARIOS).at(seed % Object.keys(SCENARIOS).length);

export async function simulate(seed) {
  const dice = new Dice(seed);
  const site = new Site(new Clock(), dice, dice.chance(0.5));
  const scenario = scenarioOf(seed);
  const file = new ClusterFile(site, dice.pick(SCENARIOS[scenario]));
  const title = `Seed ${seed}: ${scenario} on ${site.borrowed ? "borrowed" : "driver-made"} machines`;
  if (scenario !== "create" && !images.has(`${file}`)) {
    const first = new Site(new Clock(), new Dice(0), site.borrowed);
    first.disk = new Map(site.disk);
    const created = await run(first, () => create(first, file));
    if (created.violation) return { title, ...created };
  }
  if (scenario !== "create") site.boot(images.get(`${file}`));
  return { title, ...(await run(site, () => play(site, file, scenario))) };
}

export const transcriptOf = ({ title, transcript }) =>
  [
    title,
    ...transcript.map(({ at, who, what }) => `${(at / 1000).toFixed(3).padStart(9)} s  ${who.padEnd(9)} ${what}`),
  ].join("\n");
