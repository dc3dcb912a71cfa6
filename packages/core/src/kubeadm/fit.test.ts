import { expect, test } from "vitest";
import { assertVersionFits } from "./fit.ts";

const SYSCTLS = { kubeadm: { kubeletConfiguration: { defaultPodSysctls: {} } } };

test.each([
  [{ kubernetes: { version: "v1.35" } }, "v1.36.8", "Kubernetes v1.35 was asked for, but a has v1.36.8"],
  [{}, "v1.30.2", "v1.30.2 is too old: the oldest is v1.31"],
  [SYSCTLS, "v1.36.8", "kubeletConfiguration.defaultPodSysctls is unknown to the kubelet of Kubernetes v1.36.8"],
])("with %j, refuses a node that has %s", (spec, version, message) => {
  expect(() => assertVersionFits(spec, "a", version)).toThrow(message);
});

test.each([
  [{}, "v1.31.0"],
  [{ kubernetes: { version: "v1.36" } }, "v1.36.99"],
  [SYSCTLS, "v1.37.0"],
])("with %j, takes a node that has %s", (spec, version) => {
  expect(() => assertVersionFits(spec, "a", version)).not.toThrow();
});
