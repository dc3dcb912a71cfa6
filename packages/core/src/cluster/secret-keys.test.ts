import fc from "fast-check";
import { expect, test } from "vitest";
import { impossibleChanges } from "./changes.ts";
import { builtCluster } from "./cluster.fixture.ts";
import { rolloutTo, withKeyRotation, withoutFailedChange, withRolloutFinished } from "./rollout.ts";
import { IN_CLEAR, keysOf, needsRewrite, newKey, withNewKey, withWantedKey } from "./secret-keys.ts";
import { etcdRestored } from "./transitions/recovery.ts";
import { rotationAdvanced } from "./transitions/rollout.ts";

const names = (record) => keysOf(record).map(({ name }) => name.split("-")[0]);
const encrypted = () => ({ ...builtCluster({ security: { encryptSecrets: true } }), secretKeys: [newKey()] });

function turned(record, encryptSecrets) {
  const spec = { ...record.spec, security: { encryptSecrets } };
  return withWantedKey({ ...record, spec, roll: rolloutTo(record, spec) });
}

function stagesOf(first) {
  const stages = [];
  for (let record = first; record.roll; record = withRolloutFinished(record))
    stages.push(names(record).join(" ") + (needsRewrite(record) ? ", rewrite" : ""));
  return stages;
}

test("a rotation, and turning encryption on or off, each take three rollouts", () => {
  expect(stagesOf(withKeyRotation(encrypted()))).toEqual(["1 2", "2 1, rewrite", "2"]);
  expect(stagesOf(turned(builtCluster(), true))).toEqual(["identity 1", "1 identity, rewrite", "1"]);
  expect(stagesOf(turned(encrypted(), false))).toEqual(["1 identity", "identity 1, rewrite", "identity"]);
});

test("a change that no server has kept leaves the keys as they were", () => {
  expect(withoutFailedChange(turned(builtCluster(), true)).secretKeys).toBeUndefined();
  expect(names(withoutFailedChange(withKeyRotation(encrypted())))).toEqual(["1"]);
});

test("in a CA rotation, the key goes by that rotation's stages, also after a pause", () => {
  const at = (stage, others) => ({ rotation: { stage, others } });
  const trusted = withRolloutFinished(withNewKey({ ...encrypted(), authorities: at("trust", {}), roll: {} }));
  const reissued = withRolloutFinished(rotationAdvanced(at("reissue", {}))(trusted));
  const dropped = withRolloutFinished(rotationAdvanced(at("drop"))(reissued));
  expect([trusted, reissued, dropped].map(names)).toEqual([["1", "2"], ["2", "1"], ["2"]]);
  expect([trusted.roll, reissued.roll, dropped.roll]).toEqual([undefined, undefined, undefined]);
});

test.each([
  ["an earlier key", [newKey()], ["2 1, rewrite", "2"]],
  ["no key", undefined, ["2 identity, rewrite", "2"]],
  ["a later key", [newKey([{ name: "2" }])], ["2 3", "3 2, rewrite", "3"]],
])("restored data with %s can be read, and ends under one key", (_what, secretKeys, stages) => {
  const record = { ...encrypted(), secretKeys: [newKey([{ name: "1" }])], rebuild: { before: { secretKeys } } };
  expect(stagesOf(etcdRestored("demo-server-1", "")(record))).toEqual(stages);
});

test("whatever is asked and whenever, no key writes before every server has it, and none goes while a Secret needs it", () => {
  const events = fc.array(fc.constantFrom("on", "off", "rotate", "one keeps it", "fails", "finishes"), {
    maxLength: 25,
  });
  fc.assert(
    fc.property(events, (all) => {
      let record = builtCluster();
      // The keys that every server has, and those that a Secret may be under.
      let [everywhere, inUse] = [[IN_CLEAR], new Set([IN_CLEAR.name])];
      for (const event of [...all, "finishes", "finishes", "finishes", "finishes"]) {
        if (event === "on" || event === "off") record = turned(record, event === "on");
        if (event === "rotate" && !record.roll) record = withKeyRotation(record);
        if (event === "one keeps it" && record.roll)
          record = { ...record, roll: { ...record.roll, before: undefined } };
        if (event === "fails") record = withoutFailedChange(record);
        if (event === "finishes" && record.roll) {
          everywhere = keysOf(record);
          if (needsRewrite(record)) inUse = new Set();
          inUse.add(everywhere[0].name);
          record = withRolloutFinished(record);
        }
        inUse.add(keysOf(record)[0].name);
        expect(everywhere).toContainEqual(keysOf(record)[0]);
        expect(keysOf(record).map(({ name }) => name)).toEqual(expect.arrayContaining([...inUse]));
      }
      expect([record.roll, keysOf(record).length]).toEqual([undefined, 1]);
      expect(!!keysOf(record)[0].secret).toBe(!!record.spec.security?.encryptSecrets);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an encryption file of the user's own is refused while Secrets are under Quorate's key", () => {
  const apiServer = { extraArgs: [{ name: "encryption-provider-config", value: "/etc/own.yaml" }] };
  const changes = (record) =>
    impossibleChanges(record, { ...record.spec, kubeadm: { clusterConfiguration: { apiServer } } });
  expect(changes(encrypted())).toMatchObject([{ message: expect.stringContaining("encryptSecrets: false") }]);
  expect(changes(builtCluster())).toEqual([]);
});
