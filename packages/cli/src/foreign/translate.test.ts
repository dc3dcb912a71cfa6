import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { dotted, knownKeys, z } from "@quorate/sdk/internal";
import { afterAll, describe, expect, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { Draft } from "../file/draft.ts";
import { readClusterFile } from "../file/read.ts";
import { k3dSchema } from "./k3d-schema.ts";
import { kindSchema } from "./kind-schema.ts";

const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
afterAll(() => rmSync(folder, { recursive: true }));
vi.spyOn(process.stderr, "write").mockReturnValue(true);

const KIND = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n";
const K3D = "kind: Simple\napiVersion: k3d.io/v1alpha5\n";

function read(content, flags = {}) {
  writeFileSync(join(folder, "theirs.yaml"), content);
  return readClusterFile(join(folder, "theirs.yaml"), { SITE: "/srv/site" }, flags);
}

const specOf = async (content, flags = {}) => new Draft(content && (await read(content, flags)), flags).check("new");

async function faultsOf(content, flags) {
  const { problem } = await specOf(content, flags).then(
    () => expect.unreachable("it was accepted"),
    (error) => error,
  );
  return problem.findings.map(({ line, path, message, hint }) =>
    [line, `${path}:`, message, hint].filter(Boolean).join(" "),
  );
}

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
      ports: [{ port: 8080, target: 30080, on: ["web"] }],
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
    ['kubeadmConfigPatches: ["a: [b"]', /is not YAML/],
    [
      "containerdConfigPatches: ['[plugins.a.registry.configs.r.auth]\n\n  password = \"hunter2\"']",
      /^(?!.*hunter2).*passwordFile/,
    ],
  ])("is refused for %s", async (more, fault) => {
    expect(await faultsOf(KIND + more)).toEqual([expect.stringMatching(fault)]);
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
      { port: 8080, target: 80 },
      { port: 8081, target: 81 },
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
    ["volumes: [{volume: '/a:/var/lib/rancher/k3s/storage'}]", /is k3s's own/],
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

describe("flags", () => {
  const flagged = (flags) => specOf(undefined, { name: "demo", ...flags });

  test("count agents from 0, as k3d does", async () => {
    const flags = {
      agents: "2",
      port: ["8080:80@loadbalancer", "127.0.0.1:81:82/tcp@agent:0;server:0", "83:84@agents:*"],
      volume: ["/src:/dst@agent:0", "cache:/cache", "/a\\@b:/c@server:0"],
    };
    expect(await flagged({ ...flags, "api-port": "localhost:6550" })).toEqual({
      name: "demo",
      api: { port: 6550 },
      driver: { mounts: [{ volume: "cache", path: "/cache" }] },
      servers: [{ machine: { mounts: [{ source: "/a@b", path: "/c" }] } }],
      agents: [{ machine: { mounts: [{ source: "/src", path: "/dst" }] } }, {}],
      ports: [
        { port: 8080, target: 80 },
        { port: 81, target: 82, address: "127.0.0.1", on: ["agent-1", "server-1"] },
        { port: 83, target: 84, on: "agents" },
      ],
    });
  });

  test("add to a file, and to one of two nodes that share an anchor", async () => {
    const spec = await specOf("name: a\ndriver: docker\nports: ['1:2']\nagents: [&n {labels: {a: b}}, *n]", {
      image: "i",
      port: ["3:4"],
      volume: ["/a:/b@agent:1"],
    });
    expect(spec).toMatchObject({ driver: { name: "docker", image: "i" }, ports: [{ port: 1 }, { port: 3 }] });
    expect(spec.agents.map(({ machine }) => machine?.mounts.length)).toEqual([undefined, 1]);
  });

  test.each([
    [{ port: ["80"] }, /^--port: needs a port on this machine/],
    [{ port: ["70000:80"] }, /^--port: must be a whole number from 1 to 65535/],
    [{ port: ["1-60000:1-60000"] }, /not a range of 1 to 200/],
    [{ port: ["80:80", "80:81"] }, /^--port: 80 is also/],
    [{ port: ["80:80@worker:0"] }, /not a node filter/],
    [{ port: ["80:80"], driver: "vm" }, /the vm driver publishes no ports/],
    [{ volume: ["/a:/var"] }, /^--volume: is the node's own/],
    [{ volume: ["/a:/b@loadbalancer"] }, /only a port/],
    [{ memory: "lots" }, /^--memory: must be a size/],
    [{ "k3s-arg": ["--kube-apiserver-arg=v=2@server:*"] }, /^--k3s-arg: .*name: v.*apiServer.extraArgs/],
  ])("%j are refused", async (flags, fault) => {
    expect(await faultsOf(undefined, { name: "demo", ...flags })).toEqual([expect.stringMatching(fault)]);
  });
});
