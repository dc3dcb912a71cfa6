import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Draft } from "./draft.ts";
import { readClusterFile } from "./read.ts";
import { escapeVariables } from "./variables.ts";

const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function read(content, env = {}) {
  writeFileSync(join(folder, "cluster.yaml"), content);
  return readClusterFile(join(folder, "cluster.yaml"), env);
}

const specOf = async (content, env, flags = {}) => new Draft(await read(content, env), flags).check("new");

/** Each fault as `line:column path: message hint`. */
async function faultsOf(content, env, flags) {
  const { problem } = await specOf(content, env, flags).then(
    () => expect.unreachable("it was accepted"),
    (error) => error,
  );
  expect(problem.refused).toBe(true);
  return (problem.findings ?? [problem]).map(({ line, column, path, message, hint }) =>
    [line && `${line}:${column}`, path && `${path}:`, message, hint].filter(Boolean).join(" "),
  );
}

const CLEAN = "name: demo\nservers: 3\nkubernetes:\n  version: v1.34.3\n";
const SUM = "ab".repeat(32);
const SPEC = { name: "demo", servers: 3, kubernetes: { version: "v1.34.3" } };

describe("gives the same as the clean file", () => {
  test.each([
    ["a BOM", `\uFEFF${CLEAN}`],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
    ["document markers", `---\n${CLEAN}---\n`],
    ["JSON", JSON.stringify(SPEC)],
    ["JSON indented with tabs", JSON.stringify(SPEC, null, "\t")],
    ["a version without its v", CLEAN.replace("v1", "1")],
    ["a count in quotes", CLEAN.replace("3\n", '"3"\n')],
    ["variables", "name: ${NAME}\nservers: ${COUNT:-3}\nkubernetes: {version: v1.${MINOR}.${EMPTY:-3}} # ${UNSET}\n"],
    ["a replacement character", `# \uFFFD\n${CLEAN}`],
    ["a merge key", "<<: {name: demo, servers: 5}\nservers: 3\nkubernetes: {version: v1.34.3}\n"],
  ])("with %s", async (_what, content) => {
    expect(await specOf(content, { NAME: "demo", MINOR: "34", EMPTY: "" })).toEqual(SPEC);
  });
});

describe("refuses", () => {
  test.each([
    ["name: MyCluster", /^1:7 name: .*lower-case.*Try "mycluster"/],
    ["name: my_cluster", /Try "my-cluster"/],
    ["name: ../x", /Try "x"/],
    ['name: ""', /not a valid name.*Try "demo"/],
    ["name:", /^1:1 name: .*lower-case.*such as "demo"/],
    [`name: ${"x".repeat(54)}`, /has 54 characters, and the limit is 53/],
    ["name: a\nserver: 3", /^2:1 server: unknown key Did you mean `servers`/],
    ["name: a\nnetwork: {podCidr: 10.1.0.0/16}", /^2:11 network.podCidr: .*`podCIDR`/],
    ["name: a\npodCIDR: 10.1.0.0/16", /^2:1 podCIDR: misplaced key .*`network.podCIDR`/],
    ["name: a\nagents: 1\nagents: 2", /^3:1 the key "agents" is given twice, first on line 2/],
    ["name: a\nkubernetes: {version: 1.30}", /v1\.30 is too old/],
    ["name: a\nservers: 2", /^2:10 servers: 2 servers survive no more failures than 1 .*--allow-even/],
    ["name: a\nservers: 4", /no more failures than 3/],
    ...["0", "-1", "1.5", "100000"].map((count) => [`name: a\nservers: ${count}`, /from 1 to 9/]),
    [
      "name: a\nnetwork: {podCIDR: 10.0.0.0/8, serviceCIDR: 10.1.0.0/16}",
      /10.1.0.0\/16 overlaps the pod range 10.0.0.0\/8/,
    ],
    ["name: a\nservers: 3\nnetwork: {podCIDR: 10.1.0.0/23}", /10.1.0.0\/23 has room for 2 of the 3 nodes/],
    ["name: a\napi: {sans: [10.0.0.300]}", /^2:14 api.sans\[0\]: "10.0.0.300" is neither/],
    ["name: ${UNSET}", /^1:7 the variable UNSET is not set/],
    ["name: ${constructor}", /constructor is not set/],
    ["name: ${a b}", /is not a variable/],
    ["name: a\nnetwork:\n\tpodCIDR: 10.1.0.0/16", /^3:1 a tab is used for indentation/],
    ["name: a\nnetwork:\n\u00A0\u00A0podCIDR: 10.1.0.0/16", /^3:1 U\+00A0 looks like a space/],
    ["name: a\n---\nname: b", /^3:1 a second document/],
    ['// mine\n{"name":"a"}', /^1:1 a comment begins with #/],
    ["# nothing\n", /is empty/],
    ["```yaml\nname: a\n```\n", /^1:1 a Markdown code fence/],
    ["name: a\ndriver: ssh\nservers: 3", /^3:10 servers: must list the hosts/],
    ["name: a\ndriver: ssh\nservers: [{name: x}]", /needs `host`/],
    ["name: a\ndriver: ssh\nservers: [a, b, {name: c, host: a}]", /^3:17 .*"a" is listed twice/],
    ["name: a\ndriver: ssh\nservers: ['a b']", /^3:11 servers\[0\]: must be a host's name/],
    ["name: a\ndriver: ssh\nservers: [{host: a, machine: {host: b}}]", /cannot be given with `machine.host`/],
    ["name: a\ndriver: ssh\nservers: [a]\nagents: [{host: b, user: me}]", /as `agents\[\].machine.user`/],
    ["name: a\nservers: [{host: a}]", /^2:12 servers\[0\].host: is for drivers that use your own .*`driver: ssh`/],
    ["name: a\nservers: [a]", /must be a mapping, not "a" .*`driver: ssh`/],
    ["name: a\nagents: [{memory: 1GiB}]", /as `agents\[\].machine.memory`/],
    ['name: "a', /a quote that opens before here is never closed$/],
    ["name: a\n  servers: 3", /a key follows another key's value/],
    ["name: @a", /^1:7 a value cannot begin with this character/],
    ...["-oProxyCommand=id", "a b", "$(id)", "a\nb", "a'"].map((host) => [
      `name: a\ndriver: ssh\nservers: [{machine: {host: ${JSON.stringify(host)}}}]`,
      /must be a host's name/,
    ]),
    ['name: a\nagents: [{labels: {zone: "$(id)\\n"}}]', /is not a valid value/],
    ['name: a\nfiles: [{source: cluster.yaml, path: "/a\\nb"}]', /must have no backslash, line break/],
    ["name: a\nfiles: [{source: cluster.yaml, path: '/a\\b'}]", /must have no backslash/],
    ["name: a\nfiles: [{source: cluster.yaml, path: a}]", /must be an absolute path/],
    [
      "name: a\ndriver: vm\nnetwork: {ipFamily: dual}",
      /^3:21 network.ipFamily: the vm driver's machines have only IPv4/,
    ],
    ["name: a\napi: {endpoint: '[fd00::1]:6443'}", /is an IPv6 address.*an IPv4 address or a DNS name/],
    [
      "name: a\ndriver: ssh\nservers: [{host: a, ipv6Address: 'fd00::1'}]",
      /no use in an IPv4 cluster.*`network.ipFamily`/,
    ],
    [
      "name: a\nnetwork: {ipFamily: ipv6}\nports: [{port: 53, target: 53, protocol: udp}]",
      /UDP port goes to the nodes over IPv4/,
    ],
    ["name: a\napi: {vip: 10.0.0.9}", /api.vip: is for drivers that use your own hosts/],
    ["name: a\nproxy: {https: 'http://me:hunter2@proxy:3128'}", /^(?!.*hunter2).*must not hold a user or a password/],
    ["name: a\nservers: &x [*x]", /names no anchor/],
    ["name: a\nmanifests: [absent.yaml]", /^2:13 manifests\[0\]: there is no file or folder .*absent.yaml/],
    ["name: a\nmanifests: [https://example.com/a.yaml]", /^2:13 manifests\[0\]: is a URL.*\{url: URL, sha256: SUM\}/],
    ["name: a\nmanifests: [{url: https://example.com/a.yaml}]", /manifests\[0\].sha256: is required/],
    [
      `name: a\nmanifests: [{url: 'https://me:hunter2@example.com/a', sha256: ${SUM}}]`,
      /^(?!.*hunter2).*must not hold a user/,
    ],
    ["name: a\nkubeadm: {clusterConfiguration: {apiServer: {extraArg: []}}}", /Did you mean `extraArgs`/],
    [
      "name: a\nkubeadm: {clusterConfiguration: {etcd: {local: {extraArgs: [{name: force-new-cluster, value: true}]}}}}",
      /cannot be set here/,
    ],
  ])("%j", async (content, fault) => {
    expect(await faultsOf(content)).toEqual([expect.stringMatching(fault)]);
  });

  test("an endpoint one level too deep, with its line and Quorate's own key", async () => {
    const content = `name: a
kubeadm:
  clusterConfiguration:
    apiServer:
      certSANs: ["192.0.2.10"]
      controlPlaneEndpoint: "192.0.2.10:6443"
`;
    expect(await faultsOf(content)).toEqual([
      expect.stringMatching(/^5:7 .*`api.sans`/),
      expect.stringMatching(/^6:7 .*`api.endpoint`/),
    ]);
  });

  test("every fault at once, in the file's order", async () => {
    const faults = await faultsOf("name: A\nserver: 3\nagents: 1\nagents: 1\nservers: 2\nnetwork: {podCidr: x}\n");
    expect(faults.map((fault) => fault.split(" ")[0])).toEqual(["1:7", "2:1", "4:1", "5:10", "6:11"]);
  });

  test("a file past its limits", async () => {
    const bomb = Array.from(
      { length: 30 },
      (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`)}]`,
    );
    expect(await faultsOf(`l0: &l0 x\n${bomb.join("\n")}`)).toEqual([expect.stringContaining("aliases expanded")]);
    expect(await faultsOf(`${CLEAN}#${"x".repeat(1_000_000)}`)).toEqual([expect.stringContaining("limit of 1 MB")]);
    expect(await faultsOf(`name: ${"[".repeat(100_000)}`)).toEqual([expect.stringContaining("nests deeper")]);
  });

  test("bytes that are not UTF-8, with their line", async () => {
    expect(await faultsOf(Buffer.from("name: a\n# caf\xe9\n", "latin1"))).toEqual([
      expect.stringContaining(":2: this is not UTF-8"),
    ]);
  });

  test("101 SANs in plain words", async () => {
    const sans = Array.from({ length: 101 }, (_, index) => `n${index}.test`);
    expect(await faultsOf(`name: a\napi: {sans: [${sans}]}`)).toEqual(["2:7 api.sans: must list at most 100"]);
  });

  test.each([
    ["at the top", (key) => `{name: a, ${key}: 1}`],
    ["among labels", (key) => `{name: a, agents: [{labels: {${key}: b}}]}`],
  ])("a key of 900 kB %s, and cuts it short", async (_where, around) => {
    const [fault] = await faultsOf(around("k".repeat(900_000)));
    expect(fault).toMatch(/kkk\.\.\.kkk/);
    expect(fault.length).toBeLessThan(700);
  });

  test("a count flag that would replace a list of nodes", async () => {
    expect(await faultsOf("name: a\nservers: [{name: x}]", {}, { servers: "3" })).toEqual([
      expect.stringContaining("would replace the list"),
    ]);
  });
});

test("keeps numbers as they were written", async () => {
  const spec = await specOf(
    "name: 007\nkubernetes: {version: 1.40}\nagents: [{labels: {v: 1.10}}]\nfiles: [{source: cluster.yaml, path: /x, mode: 0644}]",
  );
  expect(spec).toMatchObject({
    name: "007",
    kubernetes: { version: "v1.40" },
    agents: [{ labels: { v: "1.10" } }],
    files: [{ mode: "0644" }],
  });
});

test("takes a folder of manifests, and a URL with its sum", async () => {
  const url = "https://example.com/a.yaml";
  const { manifests } = await specOf(`name: a\nmanifests: [., {url: ${url}, sha256: ${SUM.toUpperCase()}}]`);
  expect(manifests).toEqual([folder, { url, sha256: SUM }]);
});

test("passes on the empty values that remove a key", async () => {
  const lists = { ports: [], registries: [], manifests: [], files: [], agents: [{ labels: {}, taints: [] }] };
  const mappings = { api: { sans: [] }, proxy: {}, etcd: {}, kubeadm: {}, snapshots: { recipients: [] } };
  const certificates = { ca: false, etcdCa: false, frontProxyCa: false };
  const spec = { name: "a", ...lists, ...mappings, localRegistry: false, certificates };
  expect(await specOf(JSON.stringify(spec))).toEqual(spec);
});

test("names a node after its host", async () => {
  const spec = await specOf(
    "name: a\ndriver: ssh\nservers: [{machine: {host: me@CP1.example.com}}]\nagents: [{machine: {host: 10.0.0.7}}]",
  );
  expect([...spec.servers, ...spec.agents].map(({ name }) => name)).toEqual(["cp1", "10-0-0-7"]);
});

test.each(["[a, b, c]", "[{host: a}, {host: b}, c]"])("takes %s for a list of hosts", async (servers) => {
  const spec = await specOf(`name: x\ndriver: ssh\nservers: ${servers}\nagents: [{host: d, machine: {port: 2222}}]`);
  expect(spec.servers).toEqual(["a", "b", "c"].map((host) => ({ name: host, machine: { host } })));
  expect(spec.agents).toEqual([{ name: "d", machine: { host: "d", port: 2222 } }]);
});

test("puts a port on loopback, unless it has an address", async () => {
  const file = 'name: a\nports: ["1:80", {port: 2, target: 80}, "0.0.0.0:3:80"]';
  const { ports } = await specOf(file, {}, { port: ["4:80"] });
  expect(ports.map(({ address }) => address)).toEqual(["127.0.0.1", "127.0.0.1", "0.0.0.0", "127.0.0.1"]);
});

test("warns of a port that only an engine's own machine can reach", async () => {
  const told = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => told.mockRestore());
  await specOf('name: a\ndriver: {host: "tcp://engine.test:2375"}\nports: ["8080:80", "0.0.0.0:8443:443"]');
  expect(told.mock.calls.join()).toMatch(/only engine.test, where the engine runs, can reach 8080\n/);
});

test.each([
  "servers: 2",
  "servers: [a, b, c]",
  "api: {vip: 10.0.0.9}",
  "driver: ssh\nagents: [{name: a, labels: {zone: b}}]",
  "certificates: {renewBefore: 300d}",
  "network: {podCIDR: 10.96.0.0/16}",
])("leaves %j to the daemon, which knows the keys that it omits", async (part) => {
  const draft = new Draft(await read(`name: x\n${part}`), {});
  await expect(draft.check("new")).rejects.toThrow("fault");
  expect(await draft.check("any")).toMatchObject({ name: "x" });
});

test("lets many nodes share one anchor", async () => {
  const spec = await specOf(`name: a\nagents:\n- labels: &common {zone: a}\n${"- labels: *common\n".repeat(199)}`);
  expect(spec.agents).toEqual(Array(200).fill({ labels: { zone: "a" } }));
});

test("keeps a variable's value and escaped text as text, whatever they hold", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."${}:- \n#'\"[*&a\\") });
  const property = fc.asyncProperty(text, async (value) => {
    const file = await read(`{fromVariable: \${V}, escaped: ${escapeVariables(JSON.stringify(value))}}`, { V: value });
    expect(file.value).toEqual({ fromVariable: value, escaped: value });
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("takes a chart's paths from the file's folder, and leaves its name in a repository", async () => {
  const charts = [
    { name: "a", chart: ".", valuesFiles: ["cluster.yaml"] },
    { name: "b", chart: "b", repo: "https://charts.example.com" },
  ];
  expect((await specOf(JSON.stringify({ name: "demo", charts }))).charts).toEqual([
    { name: "a", chart: folder, valuesFiles: [join(folder, "cluster.yaml")] },
    charts[1],
  ]);
  expect(await faultsOf("name: demo\ncharts:\n  - {name: a, chart: bitnami/nginx}\n")).toEqual([
    expect.stringMatching(/^3:22 charts\[0\].chart: there is no file or folder .*add `repo: URL`/),
  ]);
});
