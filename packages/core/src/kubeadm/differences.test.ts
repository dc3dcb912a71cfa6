import { expect, test } from "vitest";
import { describeEdit, editsIn, hasWantedChanges, manifestSettings, userFlagsIn } from "./differences.ts";

const etcd = (flags, ...sidecars) =>
  manifestSettings({ spec: { containers: [{ name: "etcd", command: ["etcd", ...flags] }, ...sidecars] } }, "etcd");
const QUOTA = "--quota-backend-bytes=8589934592";
const written = etcd(["--name=cp1"]);

test("a file that was edited by hand can stay where a rollout has no change for it", () => {
  const versions = { written, present: etcd(["--name=cp1", QUOTA], { name: "backup" }), wanted: written };
  expect(editsIn(versions).map((key) => describeEdit(key, versions))).toEqual([
    `${QUOTA} was added`,
    "container backup was added",
  ]);
  expect(hasWantedChanges(versions)).toBe(true);
  expect(hasWantedChanges({ ...versions, wanted: etcd(["--name=cp1", "--log-level=warn"]) })).toBe(false);
});

test("a change that the spec also has is not an edit, however the flag was spelt", () => {
  const present = etcd(["--name=cp1", ...QUOTA.split("="), "--initial-cluster=cp1,cp2"]);
  expect(editsIn({ written, present, wanted: etcd(["--name=cp1", QUOTA]) })).toEqual([]);
});

test("a kubelet keeps the flags that kubeadm does not write", () => {
  expect(userFlagsIn('KUBELET_KUBEADM_ARGS="--node-ip=10.0.0.1 --cloud-provider=external"\n')).toEqual([
    { name: "cloud-provider", value: "external" },
  ]);
});
