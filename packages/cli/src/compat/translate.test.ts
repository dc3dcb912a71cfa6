import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { dotted, knownKeys, z } from "@quorate/sdk/internal";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { k3dSchema } from "./k3d-schema.ts";
import { kindSchema } from "./kind-schema.ts";
import { faultsOf, folder, K3D, KIND, read, specOf } from "./translate.fixture.ts";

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
    ["nodes: [{extraPortMappings: [{containerPort: 53, hostPort: 53, protocol: UDP}]}]", /only TCP, not UDP/],
    ["nodes: [{image: a}, {role: worker}]", /nodes\[1\].image: differs/],
    [
      patch({ kind: "ClusterConfiguration", apiServer: { extraArg: {} }, etcd: { locl: { a: 1 } } }),
      /^3 kubeadmConfigPatches\[0\] \(here .*etcd.locl\): unknown key/,
    ],
    [
      patch({ kind: "InitConfiguration", nodeRegistration: { kubeletExtraArgs: { "max-pods": "9" } } }),
      /"max-pods".*KubeletConfiguration/,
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

describe("k3d's file", () => {
  const FILE = `${K3D}metadata:
  name: demo
servers: 3
agents: 2
ports:
  - port: 8080-8081:80-81
    nodeFilters: [loadbalancer]
volumes:
  - volume: $SITE/html:/html:ro
    nodeFilters: ["agent:*"]
options:
  k3s:
    nodeLabels:
      - label: tier=web
        nodeFilters: ["agent:1", "server:0-1"]
`;
  const [labels, machine] = [
    { tier: "web" },
    { mounts: [{ source: "/srv/site/html", path: "/html", readOnly: true }] },
  ];
  const SPEC = {
    apiVersion: "quorate/v1",
    name: "demo",
    servers: [{ taints: [], labels }, { taints: [], labels }, { taints: [] }],
    agents: [{ machine }, { machine, labels }],
    ports: [
      { port: 8080, target: 80, address: "0.0.0.0" },
      { port: 8081, target: 81, address: "0.0.0.0" },
    ],
  };

  test.each([
    ["as it is", FILE],
    ["with a BOM and CRLF", `\uFEFF${FILE.replaceAll("\n", "\r\n")}`],
    ["in UTF-16", Buffer.from(`\uFEFF${FILE}`, "utf16le")],
    ["between document markers", `---\n${FILE}---\n`],
    ["as JSON", JSON.stringify(parse(FILE))],
    ["with quoted numbers", FILE.replace(/: (\d)$/gm, ': "$1"')],
    ["with padded numbers", FILE.replace(/: (\d)$/gm, ': "0$1"')],
    ["with an anchor", FILE.replace("metadata:\n  name: demo", "metadata: {<<: &base {name: demo}}")],
    ["with empty keys", `${FILE}registries:\nenv:\n`],
  ])("is read %s", async (_how, content) => {
    expect(await specOf(content)).toEqual(SPEC);
  });

  test("reads its filters after --agents has changed the count", async () => {
    expect((await specOf(FILE, { agents: "3" })).agents).toEqual([...SPEC.agents, { machine }]);
  });

  test("reads the registries' file that it names, however that was saved", async () => {
    const path = join(folder, "registries.yaml");
    writeFileSync(path, Buffer.from("\uFEFFmirrors:\r\n  docker.io: {endpoint: ['https://m.test']}\r\n", "utf16le"));
    expect((await specOf(`${K3D}registries: {config: "${path}"}`)).registries).toEqual([
      { host: "docker.io", mirrors: ["https://m.test"] },
    ]);
  });

  test.each([
    ["registries: {config: absent.yaml}", /^3 registries.config: Cannot read absent.yaml: there is no such file/],
    ["registries: {config: .}", /^3 registries.config: Cannot read .: it is a folder/],
    ["registries: {config: /dev/zero}", /^3 registries.config: .*limit of 1 MB/],
    ["image: rancher/k3s:v1.33.4-k3s1", /^3 image .*k3s image.*--kubernetes-version 1.33/],
    ["options: {k3s: {extraArgs: [{arg: --tls-san=a}]}}", /extraArgs\[0\]: "--tls-san" is for k3s.*`api.sans`/],
    ["options: {k3s: {extraArgs: [{arg: --token hunter2}]}}", /^(?!.*hunter2).*"--token"/],
    ["ports: [{port: '1:2', nodeFilters: ['agent:0']}]", /names a node that is not there/],
    [
      `registries: {config: "mirrors: {docker.io: {endpoint: ['https://m.test']}}\\nconfigs: {m.test: {tls: {insecure_skip_verify: true}}}"}`,
      /^3 registries.config: the mirror m.test .*Give docker.io/,
    ],
    ["servers: many\nagents: 1", /^3 servers: must be a whole number/],
    ["agents: 1e9", /^3 agents: must be a whole number/],
    ["volumes: [{volume: '/a:/var/lib/rancher/k3s/storage'}]", /is a k3s path/],
  ])("is refused for %s", async (more, fault) => {
    expect(await faultsOf(K3D + more)).toEqual([expect.stringMatching(fault)]);
  });

  test.each([
    ["volumes: [{volume: '/a:/b', nodeFilters: ['agent:*']}]", /matches no node/],
    [`registries: {config: "mirrors:\\n  r.test: {endpoint: ['http://k3d-r:5000']}"}`, /do not know the name k3d-r/],
  ])("gets a note for %s", async (more, note) => {
    expect((await read(K3D + more)).notes).toMatchObject([{ line: 3, message: expect.stringMatching(note) }]);
  });

  test("is refused in an earlier version, with the way to this one", async () => {
    expect(await faultsOf("kind: Simple\napiVersion: k3d.io/v1alpha4")).toEqual([
      expect.stringContaining("k3d config migrate"),
    ]);
  });
});

describe.each([
  [
    "kind",
    kindSchema,
    `${KIND}nodes: [{}, {extraMounts: [{hostPath: /a, containerPath: /b}], extraPortMappings: [{containerPort: 1, hostPort: 2}]}, {}]`,
  ],
  [
    "k3d",
    k3dSchema,
    `${K3D}servers: 3\nagents: 2\nports: [{port: "1:2"}]\nvolumes: [{volume: "/a:/b"}]\nfiles: [{source: a, destination: /b}]
registries: {create: {hostPort: 1}}\noptions: {k3s: {nodeLabels: [{label: a=b}]}}`,
  ],
])("no field of %s's is dropped silently", (_tool, schema, base) => {
  const keys = [...knownKeys(z.toJSONSchema(schema, { io: "input" }))];
  const paths = keys.map(({ parent, key }) => dotted(parent, key));
  /** They change nothing in the tool's own cluster either. */
  const NO_EFFECT = ["apiVersion", "kind", "files[].description"];

  function samplesOf(field, key) {
    if (key === "nodeFilters") return [["agent:*"]];
    if (field.anyOf) return samplesOf(field.anyOf[0], key);
    if (field.enum) return field.enum;
    if (field.items) return samplesOf(field.items).map((item) => [item]);
    if (field.additionalProperties) return samplesOf(field.additionalProperties).map((value) => ({ a: value }));
    return [field.type].flat().includes("string") || field.type === "number" ? ["5"] : [true, false];
  }

  function withValue(value, [key, ...rest], leaf) {
    if (key === undefined) return leaf;
    if (key !== "[]") return { ...value, [key]: withValue(value?.[key], rest, leaf) };
    const list = value ?? [undefined];
    const at = list.length >> 1;
    return list.with(at, withValue(list[at], rest, leaf));
  }

  const outcomeOf = (value) =>
    read(stringify(value)).then(
      ({ value, findings, notes }) => JSON.stringify([value, findings.length, notes.length]),
      ({ problem }) =>
        problem.findings.every(({ message }) => message === "is required")
          ? "incomplete"
          : expect.unreachable(JSON.stringify(problem)),
    );

  const leaves = keys
    .map((known, index) => [paths[index], known])
    .filter(
      ([path]) =>
        !NO_EFFECT.includes(path) &&
        !paths.some((other) => other.startsWith(`${path}.`) || other.startsWith(`${path}[`)),
    );

  test.each(leaves)("%s", async (path, { key, schema: field }) => {
    const steps = path.replaceAll("[]", ".[]").split(".");
    const outcomes = new Set([await outcomeOf(parse(base))]);
    for (const sample of samplesOf(field, key)) outcomes.add(await outcomeOf(withValue(parse(base), steps, sample)));
    expect(outcomes.size).toBeGreaterThan(1);
  });
});
