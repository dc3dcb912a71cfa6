// An upgrade through three minors and etcd's step, while faults strike. The model has no bundles.
import { expect, test, vi } from "vitest";
import { checkConverged } from "./checks.ts";
import { Clock } from "./clock.ts";
import { Dice } from "./dice.ts";
import { ClusterFile } from "./file.ts";
import { Host } from "./model/host.ts";
import { Site } from "./model/site.ts";
import { run, transcriptOf } from "./simulate.ts";
import { User } from "./user.ts";

vi.mock("../../packages/core/src/operations/apply/route.ts", async (original) => ({
  ...(await original()),
  checkRoute: async () => undefined,
}));

const SEEDS = Number(process.env.SIMULATIONS ?? 20);
const SETTLE_MS = 600_000;
/** Each minor of Kubernetes with its etcd, in the only order that is safe. */
const WAY = ["34 ", "35 3.5.36", "35 3.6.6", "36 3.6.6", "37 3.6.6"];

const placeOf = ({ config }) =>
  WAY.indexOf(`${config.match(/"kubernetesVersion":"v1\.(\d+)/)[1]} ${config.match(/"imageTag":"(.*?)"/)?.[1] ?? ""}`);
const placesIn = ({ hosts }) =>
  [...hosts.values()].flatMap(({ dead, disk }) =>
    disk.manifests.has("etcd") && disk.marks.joined && !dead ? placeOf(disk.manifests.get("etcd")) : [],
  );

const write = Host.prototype.writeEtcdManifest;
vi.spyOn(Host.prototype, "writeEtcdManifest").mockImplementation(function (manifest) {
  const [next, others] = [placeOf(manifest), placesIn(this.site)];
  if (next < 0 || others.some((place) => next > place + 1))
    this.site.violate("version skew", `${this.name} takes ${WAY[next]} beside ${others.map((place) => WAY[place])}`);
  write.call(this, manifest);
});

async function upgrade(site) {
  const { clock, dice } = site;
  const file = new ClusterFile(site, dice.pick([1, 3, 3]));
  const user = new User(site, file);
  const ask = () => user.client.planned("upgrade", { name: "demo", version: "v1.37" });
  await user.run("apply");
  user.faults.begin();
  const cancelling = dice.chance(0.3) && clock.after(dice.between(1000, 120_000), () => user.client.cancel());
  await ask();
  if (cancelling) clock.cancel(cancelling);
  await user.faults.end();
  await clock.sleep(SETTLE_MS);
  if ((await ask()).error) {
    if ((await user.seeThrough()) !== "converged") return;
    const { error } = await ask();
    if (error) site.violate("convergence", `with no fault, ${error.message}`);
  }
  if ((await user.seeThrough()) !== "converged") return;
  checkConverged(site, file);
  return [...new Set(placesIn(site))].map((place) => WAY[place]);
}

test(`${SEEDS} upgrades skip no minor and no step, and reach the last`, {
  timeout: 60_000 + SEEDS * 2000,
}, async () => {
  let reached = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const dice = new Dice(seed);
    const site = new Site(new Clock(), dice, dice.chance(0.5));
    const result = await run(site, () => upgrade(site));
    if (result.violation) console.log(transcriptOf({ title: `Seed ${seed}`, ...result }));
    expect(result.violation, `seed ${seed}`).toBeUndefined();
    if (!result.ending) continue;
    expect(result.ending, `seed ${seed}`).toEqual([WAY.at(-1)]);
    reached++;
  }
  // The others have lost their only server.
  expect(reached / SEEDS).toBeGreaterThan(0.7);
});
