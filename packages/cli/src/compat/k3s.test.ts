import { expect, test } from "vitest";
import { faultsOf, K3D, specOf } from "./translate.fixture.ts";

const fileWith = (args) => `${K3D}options: {k3s: {extraArgs: ${JSON.stringify(args.map((arg) => ({ arg })))}}}`;
const ofKubelet = (kubeletConfiguration) => ({ kubeadm: { kubeletConfiguration } });
const ofApiServer = (...extraArgs) => ({ kubeadm: { clusterConfiguration: { apiServer: { extraArgs } } } });

test.each([
  [
    ["--disable=traefik,servicelb"],
    { addons: { ingress: false, loadBalancer: false, metrics: true, storage: { className: "local-path" } } },
  ],
  [
    ["--no-deploy metrics-server", "--disable", "local-storage"],
    { addons: { ingress: true, metrics: false, storage: false } },
  ],
  [["--disable-network-policy"], { addons: { networkPolicy: false } }],
  [["--disable-network-policy=false"], { addons: { networkPolicy: true } }],
  [
    ["--disable=coredns", "--disable-kube-proxy"],
    { kubeadm: { clusterConfiguration: { dns: { disabled: true }, proxy: { disabled: true } } } },
  ],
  [["--tls-san=a.test,b.test", "--tls-san=a.test"], { api: { sans: ["a.test", "b.test"] } }],
  [
    ["--cluster-cidr=10.42.0.0/16,fd00:42::/56"],
    { network: { ipFamily: "dual", podCIDR: "10.42.0.0/16,fd00:42::/56" } },
  ],
  [
    ["--node-label=a=b", "--node-taint=c=d:NoExecute"],
    { servers: [{ labels: { a: "b" }, taints: [{ key: "c", value: "d" }] }] },
  ],
  [
    ["--kubelet-arg=eviction-hard=nodefs.available<1%,memory.available<5Mi"],
    ofKubelet({ evictionHard: { "nodefs.available": "1%", "memory.available": "5Mi" } }),
  ],
  [
    ["--kubelet-arg=feature-gates=A=true", "--kubelet-arg=feature-gates=B=false"],
    ofKubelet({ featureGates: { A: true, B: false } }),
  ],
  [["--kubelet-arg=--fail-swap-on", "--kubelet-arg=v=4"], ofKubelet({ failSwapOn: true, logging: { verbosity: 4 } })],
  [["--kubelet-arg=allowed-unsafe-sysctls=net.a,net.b"], ofKubelet({ allowedUnsafeSysctls: ["net.a", "net.b"] })],
  [
    ["--kube-proxy-arg=proxy-mode=ipvs", "--kube-proxy-arg=ipvs-strict-arp=true"],
    { kubeadm: { kubeProxyConfiguration: { mode: "ipvs", ipvs: { strictARP: true } } } },
  ],
  [
    ["--kube-apiserver-arg=api-audiences=a", "--kube-apiserver-arg=api-audiences=b"],
    ofApiServer({ name: "api-audiences", value: "a" }, { name: "api-audiences", value: "b" }),
  ],
  [["--service-node-port-range=80-32767"], ofApiServer({ name: "service-node-port-range", value: "80-32767" })],
])("translates %j", async (args, expected) => {
  expect(await specOf(fileWith(args))).toMatchObject(expected);
});

test("leaves policies to the user's own pod network", async () => {
  const { network, addons } = await specOf(fileWith(["--flannel-backend=none"]));
  expect([network.cni, addons.networkPolicy]).toEqual(["none", undefined]);
});

test.each([
  [["--vpn-auth", "hunter2"], /^(?!.*hunter2).*"--vpn-auth" is for k3s.*Remove it/],
  [["hunter2"], /^(?!.*hunter2).*is for k3s/],
  [["--datastore-endpoint=postgres://me:hunter2@db"], /^(?!.*hunter2).*`etcd.external`/],
  [["--flannel-backend=wireguard-native"], /does not encrypt/],
  [["--kubelet-arg=max-pods=many"], /^3 options.k3s.extraArgs\[0\] \(here .*maxPods\): must be a whole number/],
  [["--kubelet-arg=root-dir=/a"], /"root-dir" has no equivalent/],
  [["--kube-apiserver-arg=secure-port=1"], /"secure-port" cannot be set/],
])("refuses %j", async (args, fault) => {
  expect(await faultsOf(fileWith(args))).toEqual([expect.stringMatching(fault)]);
});
