import { expect, test } from "vitest";
import { builtCluster, healthy } from "./cluster.fixture.ts";
import { currentMarks } from "./digests.ts";
import { needsRollout, rolloutTo, withRolloutFinished } from "./rollout.ts";
import { lackingDefaults, securityNotes, verifiesKubelets, withSafeDefaults } from "./security.ts";

const withFlags = (flags, more) => {
  const extraArgs = Object.entries(flags).map(([name, value]) => ({ name, value }));
  return builtCluster({ kubeadm: { clusterConfiguration: { apiServer: { extraArgs } } }, ...more });
};
const notesOf = (record) => securityNotes(record, healthy(record));

test("the defaults leave alone what the user has set", () => {
  const { spec } = builtCluster({ security: { audit: false }, certificates: { renewBefore: "never" } });
  expect(withSafeDefaults(spec)).toMatchObject({
    security: { encryptSecrets: true, audit: false, verifyKubelets: true, harden: true },
    certificates: { renewBefore: "never" },
  });
});

test("a cluster is told what it lacks, but not what it has turned off", () => {
  expect(notesOf(builtCluster({ security: { audit: false, harden: false } }))).toEqual([
    "it lacks encrypted Secrets, verified kubelets, renewal of its certificates: run `quorate secure demo`",
  ]);
  expect(notesOf(builtCluster(withSafeDefaults(builtCluster().spec)))).toEqual([]);
});

test("turning off what a cluster never had restarts nothing, and a change to the audit log restarts no agent", () => {
  const record = builtCluster();
  expect(needsRollout(record, { ...record.spec, security: { audit: false, harden: false, oidc: false } })).toBe(false);
  const [short, long] = [7, 90].map((days) => builtCluster({ security: { audit: { days } } }));
  expect(currentMarks(short, "server")).not.toEqual(currentMarks(long, "server"));
  expect(currentMarks(short, "agent")).toEqual(currentMarks(record, "agent"));
});

test("a cluster's own encryption and audit settings count, and its key file must be in its snapshots", () => {
  const flags = { "encryption-provider-config": "/etc/keys.yaml", "audit-policy-file": "/etc/audit.yaml" };
  const record = withFlags(flags);
  expect(lackingDefaults(record, healthy(record))).toEqual(["verifyKubelets", "harden"]);
  expect(notesOf(record)[1]).toContain("list /etc/keys.yaml under `files`");
  expect(notesOf(withFlags(flags, { files: [{ path: "/etc/keys.yaml" }] }))).toHaveLength(1);
});

test.each([
  [{ hostPath: "/srv/keys", mountPath: "/keys/" }],
  [{ hostPath: "/srv/keys/own.yaml", mountPath: "/keys/own.yaml" }],
])("that file is named by its path on the host, with the mount %j", (mount) => {
  const extraArgs = [{ name: "encryption-provider-config", value: "/keys/own.yaml" }];
  const apiServer = { extraArgs, extraVolumes: [{ hostPath: "/other", mountPath: "/key" }, mount] };
  expect(notesOf(builtCluster({ kubeadm: { clusterConfiguration: { apiServer } } }))[1]).toContain(
    "list /srv/keys/own.yaml under `files` with `on: servers`",
  );
});

test("kubelets are not verified unasked while one has joined by hand", () => {
  const record = builtCluster();
  const observed = healthy(record);
  observed.kubeNodes.set("stranger", { name: "stranger" });
  expect(lackingDefaults(record, observed)).not.toContain("verifyKubelets");
  expect(securityNotes(record, observed)[1]).toContain("since stranger joined by hand");
});

test("the servers verify kubelets only in the rollout after the one that gives each its certificate", () => {
  const record = builtCluster();
  const spec = { ...record.spec, security: { verifyKubelets: true } };
  const first = { ...record, spec, roll: rolloutTo(record, spec) };
  const second = withRolloutFinished(first);
  expect([first, second].map(verifiesKubelets)).toEqual([false, true]);
  expect([!!second.roll, !!withRolloutFinished(second).roll]).toEqual([true, false]);
  expect(currentMarks(first, "agent")).not.toEqual(currentMarks(record, "agent"));
  expect(currentMarks(second, "agent")).toEqual(currentMarks(first, "agent"));
});
