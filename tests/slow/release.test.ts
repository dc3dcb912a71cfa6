import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { freePort } from "../../packages/sdk/src/internal.ts";
import { RELEASE } from "../release/stored.ts";
import { cisResultOf } from "../support/cis.ts";
import { destroy, etcdVoters, eventually, serversOf } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker, lines, run } from "../support/run.ts";
import { keysInEtcd } from "../support/secrets.ts";
import { underWrites } from "../support/traffic.ts";
import { userForSuite } from "../support/user.ts";
import { awaitPage } from "../support/web.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const NAME = "test-release";
const SERVERS = serversOf(NAME, 3);
const AGENT = `${NAME}-agent-1`;
const PORTS = `${NAME}-ports`;
const PAGE = "/etc/web/index.html";
const APPLIED = "as it was applied";

/** It borrows this checkout's packages, since the lab has no route to a registry. */
async function buildRelease(folder) {
  mkdirSync(folder);
  await run("git", ["archive", "--output", `${folder}.tar`, RELEASE], { cwd: ROOT });
  await run("tar", ["-xf", `${folder}.tar`, "-C", folder]);
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  await run(process.execPath, ["scripts/build.js"], { cwd: folder });
  return join(folder, "bin/quorate.js");
}

/** A ConfigMap, and a server on each node for the page that `files` puts there. */
function manifests(colour) {
  const [metadata, labels] = [{ name: "web" }, { app: "web" }];
  const container = {
    name: "web",
    image: "docker.io/library/busybox:stable",
    command: ["httpd", "-f", "-h", "/www"],
    volumeMounts: [{ name: "page", mountPath: "/www" }],
  };
  const volumes = [{ name: "page", hostPath: { path: "/etc/web" } }];
  const template = {
    metadata: { labels },
    spec: { terminationGracePeriodSeconds: 0, containers: [container], volumes },
  };
  const service = { type: "NodePort", selector: labels, ports: [{ port: 80, nodePort: 30080 }] };
  return [
    { apiVersion: "v1", kind: "ConfigMap", metadata, data: { colour } },
    { apiVersion: "apps/v1", kind: "DaemonSet", metadata, spec: { selector: { matchLabels: labels }, template } },
    { apiVersion: "v1", kind: "Service", metadata, spec: service },
  ]
    .map((each) => stringify(each, { aliasDuplicateObjects: false }))
    .join("---\n");
}

/** Whatever a restart would change: Docker's containers, and the services and containerd's tasks in each node. */
async function running(nodes, others) {
  const inside = `systemctl show --property=Id,InvocationID kubelet containerd; ctr --namespace k8s.io tasks list`;
  const entries = [...nodes, ...others].map(async (name) => [
    name,
    {
      container: await docker("inspect", "--format", "{{.Id}} {{.State.StartedAt}}", name),
      inside: nodes.includes(name) ? lines(await docker("exec", name, "sh", "-ec", inside)).sort() : [],
    },
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

describeWith(CLUSTERS, "a cluster that the release made", () => {
  const user = userForSuite();
  const releaseHome = join(user.folder, "release-home");
  const everything = () => running(SERVERS, [`${NAME}-balancer`, PORTS]);
  const pageOn = (node) => docker("exec", node, "cat", PAGE);
  const colour = async () => (await user.get("configmap", "web")).data.colour;
  const paint = (colour) => user.kubectl("patch", "configmap", "web", "--patch", JSON.stringify({ data: { colour } }));
  let port: number;
  let snapshot: { id: string };
  let before: Awaited<ReturnType<typeof running>>;

  function writeSources(page, colour) {
    user.write("index.html", page);
    user.write("web.yaml", manifests(colour));
  }

  async function expectWhole(...keys) {
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", faultTolerance: 1, problems: [] });
    expect(await etcdVoters(SERVERS[0])).toEqual(SERVERS);
    const { items } = await user.get("secrets");
    expect(items.map(({ metadata, data }) => [metadata.name, atob(data.key)])).toEqual(keys.map((key) => [key, key]));
    await awaitPage(port, APPLIED);
  }

  const write = (key) => user.kubectl("create", "secret", "generic", key, `--from-literal=key=${key}`);
  const expectOnEveryInterface = async () => expect(await docker("port", PORTS)).toContain(`0.0.0.0:${port}`);

  beforeAll(async () => {
    const bin = await buildRelease(join(user.folder, "release"));
    const release = (...args) => run(process.execPath, [bin, ...args], { cwd: user.folder, env: user.env });
    port = await freePort();
    writeSources(APPLIED, "green");
    user.write("cluster.yaml", {
      name: NAME,
      servers: 3,
      api: { sans: ["k8s.example.com"] },
      ports: [`${port}:30080`],
      files: [{ source: "index.html", path: PAGE, mode: "0644" }],
      manifests: ["web.yaml"],
      registries: [{ host: "registry.example.com", username: "puller", passwordFile: user.write("password", "word") }],
      kubeadm: { kubeletConfiguration: { maxPods: 50 } },
    });
    await release("create", "-f", "cluster.yaml");
    await user.kubectl("wait", "pods", "--all", "--all-namespaces", "--for=condition=Ready", "--timeout=3m");
    await write("first");
    ({ snapshot } = JSON.parse(await release("snapshot", "save", NAME, "--json")));
    await release("daemon", "stop");
    cpSync(user.home, releaseHome, { recursive: true, filter: (path) => !path.endsWith(".sock") });
    before = await everything();
  });

  test("is Ready, with no problem", async () => {
    await expectWhole("first");
    expect(await everything()).toEqual(before);
  });

  test("has no container restarted by its stored spec, and then puts lost routes back", async () => {
    await user.quorate("apply", NAME);
    const routes = () => docker("exec", SERVERS[0], "ip", "route", "show", "proto", "177");
    await docker("exec", SERVERS[0], "ip", "route", "flush", "proto", "177");
    await eventually(async () => expect(lines(await routes())).toHaveLength(2), 10_000);
    await user.quorate("apply", "-f", user.write("stored.yaml", await user.quorate("spec", NAME)));
    await expectWhole("first");
    await expectOnEveryInterface();
    expect(await everything()).toEqual(before);
  });

  test("has its port moved to loopback by its file, as the plan shows, and no other container restarted", async () => {
    expect(await user.quorate("apply", "-f", "cluster.yaml", "--dry-run")).toMatch(/address.*0\.0\.0\.0.*127\.0\.0\.1/);
    await user.quorate("apply", "-f", "cluster.yaml");
    await expectWhole("first");
    expect(await docker("port", PORTS)).toContain(`127.0.0.1:${port}`);
    expect(await everything()).toEqual({ ...before, [PORTS]: expect.anything() });

    // The next test goes back to the release's record, which has the port on every interface.
    const everywhere = user.write("everywhere.yaml", { name: NAME, ports: [`0.0.0.0:${port}:30080`] });
    await user.quorate("apply", "-f", everywhere);
    await expectOnEveryInterface();
  });

  test("is repaired with what was applied, though the release kept no copy and the sources are edited", async () => {
    // An apply stores what it read, and this repair is to come before any.
    await user.quorate("daemon", "stop");
    rmSync(user.home, { recursive: true });
    renameSync(releaseHome, user.home);
    writeSources("edited, and never applied", "red");
    await paint("blue");
    await write("second");
    const [first, second, lost] = SERVERS;

    await destroy(lost);
    await user.quorate("repair", NAME, "--yes");
    expect(await Promise.all(SERVERS.map(pageOn))).toEqual([APPLIED, APPLIED, APPLIED]);
    expect(await docker("exec", lost, "cat", "/etc/quorate/registries/config.json")).toContain('"password":"word"');
    expect(await colour()).toBe("blue");
    await expectWhole("first", "second");
    await expectOnEveryInterface();
    for (const [name, { container }] of Object.entries(await running([], [first, second])))
      expect(container).toBe(before[name].container);
  });

  test("grows", async () => {
    writeSources(APPLIED, "green");
    await user.quorate("scale", NAME, "--agents", "1");
    expect(await pageOn(AGENT)).toBe(APPLIED);
    await expectWhole("first", "second");
    await expectOnEveryInterface();
  });

  test("names the safe defaults that it lacks, and gets them by one command under writes", async () => {
    expect((await user.json("status", NAME)).notes).toContainEqual(expect.stringContaining(`quorate secure ${NAME}`));
    await underWrites(user, NAME, () => user.quorate("secure", NAME, "--yes"));
    expect((await user.json("status", NAME)).notes).toEqual([]);
    expect(await keysInEtcd(SERVERS[0])).toEqual([expect.stringMatching(/^1-/)]);
    expect(await cisResultOf(user, SERVERS[0], "server")).toEqual({ checks: 65, failed: [] });
    expect(await cisResultOf(user, AGENT, "agent")).toEqual({ checks: 12, failed: [] });
    await expectWhole("first", "second");
  });

  test("is restored from the release's snapshot, with its sources gone", async () => {
    await paint("blue");
    for (const source of ["index.html", "web.yaml", "password"]) rmSync(join(user.folder, source));
    await user.quorate("snapshot", "restore", NAME, snapshot.id, "--yes");
    expect(await colour()).toBe("green");
    await expectWhole("first");
    await write("third");
    await expectWhole("first", "third");
    expect(await keysInEtcd(SERVERS[0])).toEqual([expect.stringMatching(/^1-/)]);
  });
});
