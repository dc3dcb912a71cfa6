import { expect, test } from "vitest";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { IN_CLEAR, newKey, withWantedKey } from "../cluster/secret-keys.ts";
import { withSafeDefaults } from "../cluster/security.ts";
import { keysIn, securityFiles, securitySettings } from "./security.ts";

function flagsBeside(own) {
  const extraArgs = Object.entries(own).map(([name, value]) => ({ name, value }));
  const { spec } = builtCluster({ kubeadm: { clusterConfiguration: { apiServer: { extraArgs } } } });
  const record = withWantedKey(builtCluster(withSafeDefaults(spec)));
  const { apiServer } = securitySettings(record);
  return {
    names: apiServer.extraArgs.map(({ name }) => name),
    mounts: apiServer.extraVolumes,
    files: securityFiles(record),
  };
}

test("nothing is added beside the user's own encryption and audit settings", () => {
  expect(flagsBeside({ "encryption-provider-config": "/a", "audit-policy-file": "/b" })).toEqual({
    names: ["kubelet-certificate-authority", "profiling", "service-account-extend-token-expiration"],
    mounts: [],
    files: [],
  });
});

test("any other flag of the user's replaces only that flag", () => {
  const { names } = flagsBeside({ "audit-log-maxsize": "5", profiling: "true" });
  expect(flagsBeside({}).names.filter((name) => !names.includes(name))).toEqual(["audit-log-maxsize", "profiling"]);
});

test("the keys are read back from a server's file in their order, and from no other file", () => {
  const secretKeys = [newKey(), IN_CLEAR, newKey()];
  const [{ content, mode }] = securityFiles({ ...builtCluster(), secretKeys });
  expect([keysIn(content), mode]).toEqual([secretKeys, 0o600]);
  for (const other of [content.slice(0, -1), content.replace("secretbox", "aescbc"), ""])
    expect(keysIn(other)).toBeUndefined();
});
