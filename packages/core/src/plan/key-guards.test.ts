import { expect, test } from "vitest";
import { builtCluster, healthy } from "../cluster/cluster.fixture.ts";
import { assertKeyMayChange, assertReadable } from "../cluster/key-guards.ts";
import { CONTROL_PLANE } from "../cluster/labels.ts";
import { withKeyRotation } from "../cluster/rollout.ts";
import { newKey } from "../cluster/secret-keys.ts";
import { planRollout } from "./rollout.ts";

const record = { ...builtCluster({ servers: 5, security: { encryptSecrets: true } }), secretKeys: [newKey()] };

test("the key stays while the CAs are being replaced, or beside an API server that joined by hand", () => {
  const observed = healthy(record);
  observed.kubeNodes.set("worker", { name: "worker", labels: {} });
  assertKeyMayChange(record, observed);
  const paused = { ...record, authorities: { rotation: { stage: "trust", others: {} } } };
  expect(() => assertKeyMayChange(paused, observed)).toThrow("replacement of its CAs");
  observed.kubeNodes.set("stranger", { name: "stranger", labels: { [CONTROL_PLANE]: "" } });
  expect(() => assertKeyMayChange(record, observed)).toThrow("the API server on stranger,");
});

test("no stage ends while a server that has its keys has yet to join", () => {
  const observed = healthy(record);
  const lastStep = () => planRollout(withKeyRotation(record), observed).at(-1).type;
  expect(lastStep()).toBe("rollout.finish");
  observed.nodes.get("demo-server-5").facts = { marks: { certificates: "done" }, etcdData: true };
  expect(lastStep()).toBe("update.keep");
});

test("a snapshot under Quorate's key is not restored beside an encryption file of the user's own", () => {
  const apiServer = { extraArgs: [{ name: "encryption-provider-config", value: "/etc/own.yaml" }] };
  const spec = { ...record.spec, kubeadm: { clusterConfiguration: { apiServer } } };
  expect(() => assertReadable(spec, record)).toThrow("under Quorate's key");
  assertReadable(spec, {});
  assertReadable(record.spec, record);
});
