import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { nodesIn } from "../cluster/record-access.ts";
import { clusterWideConfig, configFiles } from "./config.ts";

function controllerFlags(extraArgs) {
  const record = builtCluster({ kubeadm: { clusterConfiguration: { controllerManager: { extraArgs } } } });
  const [{ content }] = configFiles(record, nodesIn(record)[0], { address: "10.0.0.11" });
  return parseAllDocuments(content)[1]
    .toJS()
    .controllerManager.extraArgs.map(({ name, value }) => `${name}=${value}`);
}

test("raises the controller manager's request rate, unless the user has set a part of it", () => {
  expect(controllerFlags([{ name: "v", value: "2" }])).toEqual(["kube-api-qps=100", "kube-api-burst=200", "v=2"]);
  expect(controllerFlags([{ name: "kube-api-qps", value: "20" }])).toEqual(["kube-api-qps=20"]);
});

test("lets every kubelet run on cgroup v1, whichever version the first server has", () => {
  const record = builtCluster({ agents: 1 });
  const [{ content }] = configFiles(record, nodesIn(record).at(-1), { address: "10.0.0.12" });
  expect(parseAllDocuments(content)[2].toJS()).toMatchObject({ kind: "KubeletConfiguration", failCgroupV1: false });
});

test.each([
  [{ ipFamily: "dual" }, "10.0.0.11,fd00::11", undefined],
  [{ ipFamily: "dual", podCIDR: "fd01::/56,10.244.0.0/16" }, "fd00::11,10.0.0.11", "fd00::11"],
  [{ ipFamily: "ipv6" }, "fd00::11", "fd00::11"],
  [{}, "10.0.0.11", undefined],
])(
  "with %j, the kubelet and the API server get the cluster's families, and etcd keeps IPv4",
  (network, nodeIp, advertised) => {
    const record = builtCluster({ network });
    const [[node], machine] = [nodesIn(record), { address: "10.0.0.11", ipv6Address: "fd00::11" }];
    const documentsIn = (text) => parseAllDocuments(text).map((document) => document.toJS());
    const [init, cluster] = documentsIn(configFiles(record, node, machine)[0].content);
    expect(init.localAPIEndpoint.advertiseAddress).toBe("10.0.0.11");
    expect(init.nodeRegistration.kubeletExtraArgs).toEqual([{ name: "node-ip", value: nodeIp }]);
    expect(cluster.apiServer.extraArgs?.find(({ name }) => name === "advertise-address")?.value).toBe(advertised);
    expect(JSON.stringify(documentsIn(clusterWideConfig(record, node.name, machine))[1])).not.toContain("fd00::11");
  },
);
