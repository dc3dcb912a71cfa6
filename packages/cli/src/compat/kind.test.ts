import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { faultsOf, KIND, read, specOf } from "./translate.fixture.ts";

const jsonPatch = (kind, ...operations) =>
  `kubeadmConfigPatchesJSON6902: ${JSON.stringify([{ group: "kubeadm.k8s.io", version: "v1beta4", kind, patch: stringify(operations) }])}\n`;
const kubeletFlags = (kind, kubeletExtraArgs) => patch({ kind, nodeRegistration: { kubeletExtraArgs } });
const patch = (value) => `kubeadmConfigPatches: [${JSON.stringify(stringify(value))}]\n`;

describe("kind's file", () => {
  test("gives each node its own labels, taints, ports and mounts, whatever the order of the roles", async () => {
    const file = `${KIND}nodes:
- role: worker
  extraPortMappings: [{containerPort: 30080, hostPort: "8080", protocol: tcp}]
  kubeadmConfigPatches:
  - "{kind: JoinConfiguration, nodeRegistration: {name: web, kubeletExtraArgs: [{name: register-with-taints, value: 'a=b:NoSchedule'}]}}"
- extraMounts: [{hostPath: ./site, containerPath: /site, selinuxRelabel: true, propagation: HostToContainer}]
  kubeadmConfigPatches:
  - "{kind: InitConfiguration, nodeRegistration: {kubeletExtraArgs: {node-labels: 'ingress-ready=true,zone=a'}}}"
- role: worker
`;
    expect(await specOf(file)).toEqual({
      apiVersion: "quorate/v1",
      name: "default",
      servers: [
        {
          labels: { "ingress-ready": "true", zone: "a" },
          machine: { mounts: [{ source: resolve("site"), path: "/site", relabel: "Z", propagation: "rslave" }] },
        },
      ],
      agents: [{ name: "web", taints: [{ key: "a", value: "b", effect: "NoSchedule" }] }, {}],
      ports: [{ port: 8080, target: 30080, address: "0.0.0.0", on: ["web"] }],
    });
  });

  test("has its gates, patches and mirrors honoured", async () => {
    const apiServer = { certSANs: ["k8s.test"], extraArgs: { v: 2, "runtime-config": null } };
    const mirror =
      '[plugins."io.containerd.grpc.v1.cri".registry.mirrors."docker.io"]\nendpoint = ["https://mirror.test"]';
    const file = `${KIND}featureGates: {A: true}\nruntimeConfig: {api/alpha: "false"}\nnetworking: {kubeProxyMode: nftables}
containerdConfigPatches: [${JSON.stringify(mirror)}]
${patch({ kind: "ClusterConfiguration", metadata: { name: "config" }, apiServer, networking: { dnsDomain: "kind.test" } })}`;
    const gates = { name: "feature-gates", value: "A=true" };
    expect(await specOf(file)).toMatchObject({
      api: { sans: ["k8s.test"] },
      network: { domain: "kind.test" },
      registries: [{ host: "docker.io", mirrors: ["https://mirror.test"] }],
      kubeadm: {
        clusterConfiguration: {
          apiServer: { extraArgs: [gates, { name: "v", value: "2" }] },
          scheduler: { extraArgs: [gates] },
        },
        kubeletConfiguration: { featureGates: { A: true } },
        kubeProxyConfiguration: { mode: "nftables", featureGates: { A: true } },
      },
    });
  });

  test.each([
    [
      "nodes: [{role: control-plane, extraPortMapping: []}]",
      /^3 nodes\[0\].extraPortMapping: unknown key .*`extraPortMappings`/,
    ],
    ["nodes: [{role: master}]", /^3 nodes\[0\].role: must be "control-plane" or "worker"/],
    ["nodes: [{role: worker}]", /^3 nodes \(here servers\): must be a whole number from 1/],
    ["name: a\nnetworking: {podSubnet: 10.1.0.1/16}", /^4 networking.podSubnet \(here network.podCIDR\): /],
    ["nodes: [{extraPortMappings: [{containerPort: 53, hostPort: 53, protocol: SCTP}]}]", /TCP and UDP, not SCTP/],
    ["nodes: [{image: 'kindest/node:v1.30.2'}]", /^3 nodes\[0\].image: Kubernetes v1.30.2 is too old/],
    [
      jsonPatch("ClusterConfiguration", { op: "replace", path: "/apiServer/certSANs/0", value: "a" }),
      /certSANs\/0" depends on .*merge patch/,
    ],
    [jsonPatch("ClusterConfiguration", { op: "remove", path: "/apiServer/certSANs" }), /"remove" at/],
    [kubeletFlags("InitConfiguration", { "provider-id": "a" }), /"provider-id"/],
    [
      `nodes:\n- ${kubeletFlags("InitConfiguration", { "max-pods": 1 })}- role: worker\n  ${kubeletFlags("JoinConfiguration", { "max-pods": 2 })}`,
      /maxPods would differ between nodes/,
    ],
    ["nodes: [{image: a}, {role: worker}]", /nodes\[1\].image: differs/],
    [
      patch({ kind: "ClusterConfiguration", apiServer: { extraArg: {} }, etcd: { locl: { a: 1 } } }),
      /^3 kubeadmConfigPatches\[0\] \(here .*etcd.locl\): unknown key/,
    ],
    [
      patch({ kind: "InitConfiguration", nodeRegistration: { kubeletExtraArgs: { "cloud-provider": "external" } } }),
      /"cloud-provider".*KubeletConfiguration/,
    ],
    [patch({ apiServer: {} }), /Give it a `kind`/],
    [
      'kubeadmConfigPatches: ["a: [b"]',
      /is not YAML: on its line 1, a \[ or \{ that opens before here is never closed/,
    ],
    ['kubeadmConfigPatches: ["a: *hunter2"]', /^(?!.*hunter2).*names no anchor/],
    ['containerdConfigPatches: ["a = 1\\nb = hunter2"]', /^(?!.*hunter2).*is not TOML from its line 2, column 5 Check/],
    [
      "containerdConfigPatches: ['[plugins.a.registry.configs.r.auth]\n\n  password = \"hunter2\"']",
      /^(?!.*hunter2).*passwordFile/,
    ],
  ])("is refused for %s", async (more, fault) => {
    expect(await faultsOf(KIND + more)).toEqual([expect.stringMatching(fault)]);
  });

  test("has its address families and UDP ports honoured", async () => {
    const file = `${KIND}networking: {ipFamily: dual}\nnodes: [{extraPortMappings: [{containerPort: 53, hostPort: 53, protocol: UDP}, {containerPort: 53, hostPort: 53}]}]`;
    const { network, ports } = await specOf(file);
    expect([network, ports.map(({ protocol }) => protocol)]).toEqual([{ ipFamily: "dual" }, ["udp", undefined]]);
  });

  test("has a kubelet's flag set on every node, and says so", async () => {
    const file = `${KIND}nodes: [{}, {role: worker}]\n${kubeletFlags("InitConfiguration", { "system-reserved": "cpu=1,memory=2Gi" })}`;
    expect((await specOf(file)).kubeadm).toEqual({
      kubeletConfiguration: { systemReserved: { cpu: "1", memory: "2Gi" } },
    });
    expect((await read(file)).notes).toMatchObject([{ message: expect.stringContaining("on every node") }]);
  });

  test("has the JSON patches that add something applied after its merge patches", async () => {
    const apiServer = { certSANs: ["a.test"], extraArgs: { v: 2, "event-ttl": "1h" } };
    const operations = [
      { op: "add", path: "/apiServer/certSANs/-", value: "b.test" },
      { op: "add", path: "/apiServer/extraArgs/-", value: { name: "profiling", value: "true" } },
      { op: "remove", path: "/apiServer/extraArgs/v" },
      { op: "replace", path: "/networking/dnsDomain", value: "c.test" },
    ];
    const file =
      KIND + jsonPatch("ClusterConfiguration", ...operations) + patch({ kind: "ClusterConfiguration", apiServer });
    const extraArgs = [
      { name: "event-ttl", value: "1h" },
      { name: "profiling", value: "true" },
    ];
    expect(await specOf(file)).toMatchObject({
      api: { sans: ["a.test", "b.test"] },
      network: { domain: "c.test" },
      kubeadm: { clusterConfiguration: { apiServer: { extraArgs } } },
    });
  });

  test("has a containerd patch split into its mirrors and the rest", async () => {
    const mirror = '[plugins.cri.registry.mirrors."a.test"]\nendpoint = ["https://m.test"]\n';
    const specWith = (toml) => specOf(`${KIND}containerdConfigPatches: [${JSON.stringify(toml)}]`);
    expect(await specWith(`version = 2\n${mirror}[plugins.cri]\nenable_cdi = true`)).toMatchObject({
      registries: [{ host: "a.test", mirrors: ["https://m.test"] }],
      driver: {
        containerdConfigPatches: [expect.stringMatching(/^version = 2\s+\[plugins.cri\]\s+enable_cdi = true\s*$/)],
      },
    });
    // A live cluster's driver cannot change, and earlier releases took such a file.
    expect((await specWith(`version = 2\n${mirror}`)).driver).toBeUndefined();
  });

  test("has each document of a patch read", async () => {
    const documents =
      "---\nkind: KubeletConfiguration\nmaxPods: 9\n---\nkind: KubeProxyConfiguration\nmode: ipvs\n---\n";
    expect((await specOf(`${KIND}kubeadmConfigPatches: [${JSON.stringify(documents)}]`)).kubeadm).toEqual({
      kubeletConfiguration: { maxPods: 9 },
      kubeProxyConfiguration: { mode: "ipvs" },
    });
  });

  test("changes no prototype", async () => {
    await specOf(`${KIND}kubeadmConfigPatches: ["{kind: KubeletConfiguration, __proto__: {polluted: 1}}"]`).catch(
      () => undefined,
    );
    expect({}.polluted).toBeUndefined();
  });
});
