import { refusal, z } from "@quorate/sdk/internal";
import { expect, test } from "vitest";
import { changesTo } from "../../cluster/changes.ts";
import { builtCluster } from "../../cluster/cluster.fixture.ts";
import { lossesToDefaults, shortSpec, withNewDefaults } from "./defaults.ts";
import { specForExisting, specForNew } from "./spec.ts";

const settings = z.object({ image: z.string(), size: z.number(), mount: z.string() }).partial();
const drivers = {
  names: async () => ["own"],
  defaults: async () => ({}),
  get: async () => ({
    name: "own",
    supplies: "equipped",
    ipv6: true,
    settings,
    machineSettings: z.object({}),
    complete(given, version) {
      if (!given.image || version) throw refusal("invalid-spec", "It needs an image of that version");
      return { size: 2, ...given };
    },
  }),
};
const LEAST = { name: "demo", driver: { name: "own", image: "a" } };
const VERSION = { kubernetes: { version: "v1.35.1" } };

async function created(file) {
  const spec = await withNewDefaults(await specForNew({ ...LEAST, ...file }, undefined, drivers), drivers);
  return builtCluster({ ...spec, ...VERSION });
}

const whole = (record, file) => specForExisting({ ...LEAST, ...file }, record, drivers, { whole: true });

const CHANGEABLE = [
  { servers: 3, agents: [{ name: "db", labels: { zone: "a" } }] },
  { servers: [{ taints: [] }] },
  { addons: { storage: false, ingress: true }, protect: true, autoRepair: true },
  { security: { audit: false }, certificates: { renewBefore: "never" }, snapshots: { keep: 3 } },
  { api: { sans: ["a.test"] }, kubeadm: { kubeletConfiguration: { maxPods: 50 } } },
];
const FIXED = [
  [{ network: { ipFamily: "dual" } }, "network.ipFamily"],
  [{ network: { cni: "none" } }, "network.cni"],
  [{ driver: { ...LEAST.driver, mount: "/a" } }, "driver.mount"],
];

test.each(CHANGEABLE)("a whole file that omits %j gives what a new cluster would get", async (file) => {
  const record = await created(file);
  const wanted = await whole(record, {});
  expect(changesTo(record, wanted)).not.toEqual([]);
  expect(changesTo(await created({}), wanted)).toEqual([]);
});

test.each(FIXED)("a whole file that omits %j is refused", async (file, path) =>
  expect(whole(await created(file), {})).rejects.toThrow(`cannot take the change to ${path}`),
);

test("a whole file says what an older cluster risks by the defaults, unless it turns them off", async () => {
  const current = await created({});
  const older = { ...current, spec: { ...current.spec, security: undefined, addons: undefined } };
  const lossesOf = async (record, file) => lossesToDefaults(record, await whole(record, file)).join();
  expect(await lossesOf(older, {})).toMatch(/restarted in turn.*token.*NetworkPolicies/);
  expect(await lossesOf(older, { security: { harden: false }, addons: { networkPolicy: false } })).toMatch(/running$/);
  expect(await lossesOf(current, {})).toBe("");
});

test("a whole file keeps the version, and what the driver had filled in", async () => {
  const record = await created({ driver: { ...LEAST.driver, size: 1 } });
  expect(await whole(record, {})).toMatchObject({ ...VERSION, driver: { size: 1 } });
});

test.each([...CHANGEABLE, ...FIXED.map(([file]) => file)])(
  "the short spec of %j is that file, and changes nothing",
  async (file) => {
    const record = await created(file);
    const short = await shortSpec(record.spec, undefined, drivers);
    expect(short).toEqual({ apiVersion: "quorate/v1", ...LEAST, ...VERSION, ...file });
    expect(changesTo(record, await whole(record, short))).toEqual([]);
  },
);
