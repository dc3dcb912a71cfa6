import { expect, test } from "vitest";
import { addonDigest, addonsLost, CHANGING, wantedAddons } from "../cluster/addons.ts";
import { builtCluster, grown, healthy, NO_FILES } from "../cluster/cluster.fixture.ts";
import { upTo } from "./graph.ts";
import { plan } from "./plan.ts";

function withAddons(addons) {
  const record = builtCluster({ agents: 1, addons });
  return {
    ...record,
    addons: Object.fromEntries(wantedAddons(record.spec).map((name) => [name, addonDigest(record, name)])),
  };
}

const record = withAddons({ networkPolicy: true, storage: true });
const stepsFor = (wanted, observed = healthy(record)) => plan(wanted, observed, NO_FILES).steps;
const idsFor = (...args) => stepsFor(...args).map(({ id }) => id);
const images = ["demo-server-1: addon.images", "demo-agent-1: addon.images"];

test("a cluster gets no add-on that it has, and none that its spec lacks", () => {
  expect(idsFor(record)).toEqual([]);
  expect(idsFor(builtCluster({ agents: 1 }))).toEqual([]);
});

test("an add-on that is turned on has its images on every node first, and is waited for", () => {
  const steps = stepsFor(grown(record, { addons: { ...record.spec.addons, metrics: true } }));
  const ids = upTo(steps, "addon.wait metrics").map(({ id }) => id);
  expect(ids).toEqual([...images, "addon.install metrics", "addon.wait metrics"]);
  expect(steps).toHaveLength(ids.length);
});

test("one that is turned off is a loss, and is removed also if it never came to work", () => {
  const off = grown(record, { addons: { networkPolicy: false, storage: true } });
  expect(addonsLost(record, off.spec)).toEqual(["NetworkPolicies are no longer enforced"]);
  expect(idsFor({ ...off, addons: { ...off.addons, networkPolicy: CHANGING } })).toEqual([
    "addon.remove networkPolicy",
  ]);
});

test("they are applied again once an upgrade has ended, and one alone when it was deleted", () => {
  const installs = (ids) => ids.filter((id) => id.startsWith("addon.install"));
  expect(installs(idsFor(grown(record, { kubernetes: { version: "v1.36.8" } })))).toHaveLength(2);
  const upgrading = { ...grown(record, { kubernetes: { version: "v1.36.8" } }), roll: { from: "v1.35.12" } };
  expect(addonDigest(upgrading, "storage")).toBe(
    addonDigest(grown(record, { kubernetes: { version: "v1.35.12" } }), "storage"),
  );
  const observed = { ...healthy(record), drift: [{ part: "storage", what: "gone" }] };
  expect(installs(idsFor(record, observed))).toEqual(["addon.install storage"]);
});

test("a node that joins has the images before its kubelet starts", () => {
  const steps = stepsFor(grown(record, { agents: 2 }));
  expect(steps.filter(({ type }) => type.startsWith("addon.")).map(({ id }) => id)).toEqual([
    "demo-agent-2: addon.images",
  ]);
  expect(steps.find(({ id }) => id === "demo-agent-2: kubelet.start").after).toContain("demo-agent-2: addon.images");
});
