import { expect, test } from "vitest";
import { mergeSpec, resized, withDefaults } from "./merge-spec.ts";

const policies = { autoRepair: { after: "5m" }, snapshots: { every: "6h", recipients: ["age1"] } };
const stored = withDefaults({ name: "demo", ...policies });

test("keeps the policies that a later file omits", () => {
  expect(mergeSpec({ name: "demo" }, stored)).toMatchObject(policies);
});

test("turns a policy off only when told to, and keeps the keys beside it", () => {
  expect(mergeSpec({ name: "demo", autoRepair: false, snapshots: { every: "never" } }, stored)).toMatchObject({
    autoRepair: false,
    snapshots: { every: "never", recipients: ["age1"] },
  });
});

test("`false` removes a destination of backups, and keeps the other", () => {
  const both = withDefaults({ name: "demo", snapshots: { s3: { bucket: "backups" }, folder: "/mnt" } });
  expect(mergeSpec({ name: "demo", snapshots: { s3: false } }, both).snapshots).toEqual({ folder: "/mnt" });
});

test("a node that a count adds gets the settings that the others share, unless one has a name of its own", () => {
  const machine = { mounts: [{ source: "/data", path: "/data" }] };
  const grown = (agents) => resized(withDefaults({ name: "demo", agents }), "agent", 3).at(-1);
  expect(grown([{ machine, labels: { zone: "a" } }, { machine }])).toEqual({ name: "demo-agent-3", machine });
  expect(grown([{ name: "database", machine }])).toEqual({ name: "demo-agent-3" });
});

test("a node that a count adds gets neither the labels nor the taints of an only node", () => {
  const only = { labels: { zone: "a" }, taints: [{ key: "db", effect: "NoSchedule" }] };
  expect(resized(withDefaults({ name: "demo", servers: [only] }), "server", 3).slice(1)).toEqual([
    { name: "demo-server-2" },
    { name: "demo-server-3" },
  ]);
});

const full = withDefaults({
  name: "demo",
  api: { sans: ["k8s.example.com"] },
  agents: [{ name: "db", labels: { zone: "a" }, taints: [{ key: "db", effect: "NoSchedule" }] }],
  ports: [{ port: 8080, target: 80 }],
  localRegistry: 5000,
  kubeadm: { clusterConfiguration: { apiServer: { extraArgs: [{ name: "oidc-client-id", value: "k8s" }] } } },
});

test("keeps every key that a later file omits", () => {
  expect(mergeSpec({ name: "demo" }, full)).toEqual(full);
  expect(mergeSpec({ name: "demo", agents: [{ name: "db" }], api: { port: undefined } }, full)).toEqual(full);
});

test("removes a key that is given as empty or false", () => {
  const emptied = { api: { sans: [] }, ports: [], localRegistry: false, kubeadm: {} };
  const wanted = mergeSpec({ name: "demo", ...emptied, agents: [{ name: "db", labels: {} }] }, full);
  expect(wanted).toEqual({
    ...withDefaults({ name: "demo", ...emptied }),
    agents: [{ name: "db", labels: {}, taints: full.agents[0].taints }],
  });
});
