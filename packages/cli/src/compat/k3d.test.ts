import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { withoutNewAddons } from "./implied-addons.ts";
import { faultsOf, folder, K3D, read, specOf } from "./translate.fixture.ts";

const ADDONS = {
  networkPolicy: true,
  storage: { className: "local-path" },
  loadBalancer: true,
  ingress: true,
  metrics: true,
};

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
    addons: ADDONS,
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
    ["image: rancher/k3s:v1.30.4-k3s1", /^3 image: Kubernetes v1.30 is too old/],
    ["image: mine/k3s-gpu:v1.33.4-k3s1", /is built on k3s/],
    ["network: host", /^3 network .*cannot be "host"/],
    ["hostAliases: [{ip: db, hostnames: [a]}]", /^3 hostAliases\[0\] .*not an IP address/],
    ["env: [{envVar: 'HTTP_PROXY=http://me:hunter2@p.test'}]", /^(?!.*hunter2).*must not hold a user/],
    ["env: [{envVar: 'A B=hunter2'}]", /^(?!.*hunter2).*a variable's name/],
    ['files: [{destination: k3s-manifests/a.yaml, source: "apiVersion: helm.cattle.io/v1\\n"}]', /HelmChart.*`charts`/],
    ["ports: [{port: '1:2', nodeFilters: ['agent:0']}]", /names a node that is not there/],
    [
      `registries: {config: "mirrors: {docker.io: {endpoint: ['https://m.test']}}\\nconfigs: {m.test: {tls: {insecure_skip_verify: true}}}"}`,
      /^3 registries.config: the mirror m.test .*Give docker.io/,
    ],
    ["servers: many\nagents: 1", /^3 servers: must be a whole number/],
    ["agents: 1e9", /^3 agents: must be a whole number/],
    ["volumes: [{volume: '/a:/etc/rancher/k3s/config.yaml'}]", /is a k3s path/],
  ])("is refused for %s", async (more, fault) => {
    expect(await faultsOf(K3D + more)).toEqual([expect.stringMatching(fault)]);
  });

  test.each([
    ["volumes: [{volume: '/a:/b', nodeFilters: ['agent:*']}]", /matches no node/],
    ["volumes: [{volume: '/a:/b', nodeFilters: [loadbalancer]}]", /matches no node/],
    ["env: [{envVar: K3S_TOKEN=hunter2}]", /^K3S_TOKEN is left out, since only k3s reads it$/],
    ["ports: [{port: '80:80'}, {port: '81:30081'}, {port: '5432:5432'}]", /no LoadBalancer Service/],
    [`registries: {config: "mirrors:\\n  r.test: {endpoint: ['http://k3d-r:5000']}"}`, /do not know the name k3d-r/],
  ])("gets a note for %s", async (more, note) => {
    expect((await read(K3D + more)).notes).toMatchObject([{ line: 3, message: expect.stringMatching(note) }]);
  });

  test.each([
    ["rancher/k3s:v1.34.2-k3s1", { kubernetes: { version: "v1.34" } }],
    ["docker.io/rancher/k3s:v1.36.0-rc3-k3s1", { kubernetes: { version: "v1.36" } }],
    ["+v1.35", { kubernetes: { version: "v1.35" } }],
    ["rancher/k3s:latest", {}],
    ["mine/node:1", { driver: { image: "mine/node:1" } }],
  ])("takes the image %s for %j", async (image, expected) => {
    const { kubernetes, driver } = await specOf(`${K3D}image: "${image}"`);
    expect({ kubernetes, driver }).toEqual(expected);
  });

  test("gives a live cluster only the add-ons that it has had a setting for", async () => {
    const spec = await specOf(K3D);
    expect(withoutNewAddons(spec, { name: "default" })).not.toHaveProperty("addons");
    expect(withoutNewAddons(spec, { name: "default", addons: { ingress: false } }).addons).toEqual({ ingress: true });
  });

  test("has its image replaced by --image, however old it is", async () => {
    const { kubernetes, driver } = await specOf(`${K3D}image: rancher/k3s:v1.21.2-k3s1`, { image: "mine" });
    expect([kubernetes, driver]).toEqual([undefined, { image: "mine" }]);
  });

  test("has its network, aliases, variables, inline files and k3s's folders honoured", async () => {
    const file = `${K3D}agents: 1
network: shop
hostAliases: [{ip: 192.0.2.1, hostnames: [DB.test]}]
env: [{envVar: A=b=c}, {envVar: B=1, nodeFilters: ["agent:0"]}, {envVar: https_proxy=http://p.test:3128}, {envVar: "NO_PROXY=a,b"}]
files: [{source: "a\\n", destination: /etc/a, nodeFilters: ["server:*"]}, {source: "b: c\\n", destination: k3s-manifests/b.yaml}]
volumes: [{volume: "/data:k3s-storage"}, {volume: "${folder}:/var/lib/rancher/k3s/server/manifests/mine"}]`;
    expect(await specOf(file)).toMatchObject({
      driver: {
        network: "shop",
        hostAliases: [{ ip: "192.0.2.1", hostnames: ["db.test"] }],
        env: { A: "b=c" },
        mounts: [{ source: "/data", path: "/var/local-path-provisioner" }],
      },
      agents: [{ machine: { env: { B: "1" } } }],
      proxy: { https: "http://p.test:3128", noProxy: ["a", "b"] },
      files: [{ content: "a\n", path: "/etc/a", on: "servers" }],
      manifests: [folder, { name: "b.yaml", content: "b: c\n" }],
    });
  });

  test("lets pods and mirrors name its registry as k3d does", async () => {
    const config = "mirrors:\\n  docker.io: {endpoint: ['http://reg.test:5000', 'https://m.test']}";
    const local = "http://registry.quorate.internal:5000";
    expect(
      (await specOf(`${K3D}registries: {create: {name: reg.test, hostPort: 5050}, config: "${config}"}`)).registries,
    ).toEqual([
      { host: "docker.io", mirrors: [local, "https://m.test"] },
      { host: "reg.test:5050", mirrors: [local] },
      { host: "reg.test:5000", mirrors: [local] },
    ]);
  });
});

describe("k3d's older file", () => {
  const older = (version, rest) => `kind: Simple\napiVersion: k3d.io/v1alpha${version}\n${rest}`;
  const NEWEST = `metadata: {name: old}
agents: 3
ports: [{port: "80:80", nodeFilters: ["agent:1-2"]}]
registries: {create: {}}
options: {k3s: {extraArgs: [{arg: --disable=traefik, nodeFilters: ["server:*"]}, {arg: --node-label=a=b, nodeFilters: ["agent:*"]}]}}`;
  const OLDEST = `name: old
agents: 3
ports: [{port: "80:80", nodeFilters: ["agent[1:2]"]}]
registries: {create: true}
labels: [{label: a=b, nodeFilters: ["server[0]"]}]
options: {k3d: {disableHostIPInjection: false}, k3s: {extraServerArgs: [--disable, traefik], extraAgentArgs: [--node-label=a=b]}}`;

  test.each([
    [4, NEWEST],
    [3, NEWEST.replace("metadata: {name: old}", "name: old")],
    [2, OLDEST],
  ])("means in v1alpha%i what the newest means", async (version, content) => {
    expect(await specOf(older(version, content))).toEqual(await specOf(K3D + NEWEST));
  });

  test.each([
    [3, "\nname: Old", /^4 name: "Old" is not a valid name/],
    [3, "metadata: {name: a}", /^3 metadata.*unknown key/],
    [
      2,
      "options:\n  k3s:\n    extraServerArgs: [--token=a]\n    extraAgentArgs: [--docker]",
      /^6 options.k3s.extraAgentArgs\[0\]: "--docker"/,
    ],
    [1, "", /^2 apiVersion: must be one of/],
  ])("in v1alpha%i, is refused at the line and the key that it has for %j", async (version, content, fault) => {
    expect(await faultsOf(older(version, content))).toEqual([expect.stringMatching(fault)]);
  });
});

test("a HelmChart in a folder for k3s's manifests is refused before any machine is made", async () => {
  mkdirSync(`${folder}/charts`);
  writeFileSync(`${folder}/charts/traefik.yaml`, "apiVersion: helm.cattle.io/v1\nkind: HelmChartConfig\n");
  const file = `${K3D}metadata: {name: demo}\nvolumes: [{volume: "${folder}/charts:/var/lib/rancher/k3s/server/manifests/mine"}]`;
  expect(await faultsOf(file)).toEqual([expect.stringMatching(/traefik.yaml holds a HelmChart.*Use `charts`/)]);
});
