import { expect, test } from "vitest";
import { removalsAmong } from "./changes.ts";
import { changesBetween } from "./diff.ts";
import { MASK, masked, unmasked } from "./masks.ts";
import { withDefaults } from "./merge-spec.ts";

const specOf = (more) => withDefaults({ name: "demo", ...more });
const changes = (from, to) => changesBetween(specOf(from), specOf(to)).map(({ field: _field, ...change }) => change);
const apiServer = (settings) => ({ kubeadm: { clusterConfiguration: { apiServer: settings } } });

test("lists each key from old to new, also those that take no step", () => {
  const from = { protect: true, autoRepair: true, snapshots: { every: "6h" } };
  expect(changes(from, { protect: false, autoRepair: false, snapshots: { every: "never" } })).toEqual([
    { path: "protect", from: true, to: false },
    { path: "autoRepair", from: true, to: false },
    { path: "snapshots.every", from: "6h", to: "never" },
  ]);
});

test("knows nodes and flags by their names, and no order of SANs or nodes as a change", () => {
  const from = { api: { sans: ["a", "b"] }, agents: [{ name: "x", labels: { zone: "a" } }, { name: "y" }] };
  const to = { api: { sans: ["b", "a"] }, agents: [{ name: "y" }, { name: "x", labels: { zone: "b" } }] };
  expect(changes(from, to)).toEqual([{ path: "agents[x].labels.zone", from: "a", to: "b" }]);
});

test("what is taken from a key is a loss, and what is added or changed is none", () => {
  const flags = (...names) => specOf(apiServer({ extraArgs: names.map((name) => ({ name, value: "1" })) }));
  expect(removalsAmong(changesBetween(flags("v"), flags("v", "audit-log-maxage")))).toEqual([]);
  expect(removalsAmong(changesBetween(flags("v", "audit-log-maxage"), flags("v")))).toEqual([
    expect.stringMatching(/^This removes kubeadm.*extraArgs .*audit-log-maxage/),
  ]);
});

const secrets = (value) =>
  apiServer({
    extraEnvs: [{ name: "AWS_SECRET_ACCESS_KEY", value }],
    extraArgs: [
      { name: "oidc-client-secret", value },
      { name: "audit-webhook", value: `https://user:${value}@example.com` },
      { name: "token-auth-file", value: "/etc/tokens" },
    ],
  });

test("a spec shows no secret, and its masks stand for the stored values", () => {
  const spec = specOf(secrets("hunter2"));
  expect(JSON.stringify(masked(spec))).not.toContain("hunter2");
  expect(JSON.stringify(masked(spec))).toContain("/etc/tokens");
  expect(unmasked(masked(spec), spec)).toEqual(spec);
  expect(() => unmasked(masked(spec), specOf())).toThrow(/AWS_SECRET_ACCESS_KEY.value is the mask/);
});

test("a secret that changes, comes or goes is listed with neither value", () => {
  expect(changes(secrets("hunter2"), secrets("hunter3"))).toMatchObject(Array(3).fill({ from: MASK, to: MASK }));
  for (const listed of [changes({}, secrets("hunter2")), changes(secrets("hunter2"), {})]) {
    expect(listed).toHaveLength(4);
    expect(JSON.stringify(listed)).not.toContain("hunter");
  }
});
