import { expect, test } from "vitest";
import { customIn, hasPodNetwork } from "./found-settings.ts";

const PLAIN = {
  kubernetesVersion: "v1.34.3",
  apiServer: { certSANs: ["k8s.example.com"] },
  caCertificateValidityPeriod: "87600h0m0s",
  certificateValidityPeriod: "8760h0m0s",
  controllerManager: {},
  dns: {},
  encryptionAlgorithm: "RSA-2048",
  etcd: { local: { dataDir: "/var/lib/etcd" } },
  imageRepository: "registry.k8s.io",
};

test("kubeadm's defaults are not taken for the user's settings, and all else is kept", () => {
  const own = { imageRepository: "registry.example.com", scheduler: { extraArgs: [{ name: "v", value: "4" }] } };
  expect([customIn(PLAIN), customIn({ ...PLAIN, ...own })]).toEqual([undefined, own]);
});

test("a flag that Quorate would have to drop is named", () => {
  const apiServer = { extraArgs: [{ name: "bind-address", value: "10.0.0.1" }] };
  expect(() => customIn({ ...PLAIN, apiServer })).toThrow("bind-address");
});

const READY = { type: "Ready", status: "True" };
const WAITING = { type: "Ready", status: "False", message: "container runtime network not ready: no plugin" };
const WRITER = { spec: { template: { spec: { volumes: [{ hostPath: { path: "/etc/cni/net.d" } }] } } } };

test.each([
  ["that is no DaemonSet", [READY, WAITING], [], true],
  ["whose DaemonSet has yet to start", [WAITING], [WRITER], true],
  ["unless every Node lacks one", [WAITING, WAITING], [], false],
])("finds a pod network %s", async (_which, conditions, daemonSets, found) => {
  const nodes = conditions.map((each, name) => ({ metadata: { name }, spec: {}, status: { conditions: [each] } }));
  const kube = { get: async (path) => ({ metadata: {}, items: path.includes("/nodes") ? nodes : daemonSets }) };
  expect(await hasPodNetwork(kube, AbortSignal.timeout(1000))).toBe(found);
});
