import { Resolver } from "node:dns/promises";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { issue } from "../../packages/core/src/pki/certificate.ts";
import { engineContents, etcdVoters, eventually, serversOf } from "../support/cluster.ts";
import { buildImage } from "../support/images.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { attempt, docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";
import { awaitPage, exampleFile, pageAt, runPod } from "../support/web.ts";

const NAME = "from-k3d";
const onPort = (image, hostPort) => ({ image, ports: [{ containerPort: 80, hostPort }] });

/** Asks the cluster's DNS, through the published UDP port and the Service of the file's inline manifest. */
function lookUp(name) {
  const resolver = new Resolver({ timeout: 500, tries: 1 });
  resolver.setServers(["127.0.0.1:8053"]);
  return eventually(() => resolver.resolve4(name));
}

describeWith([...CLUSTERS, "the lab"], "a cluster from k3d's file, with a flag for one server", () => {
  const user = userForSuite();
  const built = [];
  let before = [];

  async function build(tag, page) {
    await buildImage(user, tag, page);
    built.push(tag);
  }

  /** The local registry behind a password. */
  async function guardedRegistry(create) {
    const server = create((asked, reply) => {
      if (asked.headers.authorization !== `Basic ${btoa("puller:pa ss:wd")}`)
        return reply.writeHead(401, { "www-authenticate": 'Basic realm="test"' }).end();
      const { method, url: path, headers } = asked;
      asked.pipe(
        request({ host: "127.0.0.1", port: 5001, method, path, headers }, (answer) =>
          answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
        ),
      );
    }).listen(0, "0.0.0.0");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    return `host.quorate.internal:${server.address().port}`;
  }

  beforeAll(async () => {
    before = await engineContents();
    await user.quorate(
      "cluster",
      "create",
      "--config",
      exampleFile("k3d.yaml"),
      "--no-rollback",
      "--servers",
      "1",
      "--cpus",
      "1.5",
      "-v",
      "./data:/data@agent:0",
      "--k3s-arg=--disable=traefik,servicelb,metrics-server,local-storage@server:*",
      "--k3s-arg=--disable-network-policy@server:*",
    );
  });
  afterAll(() => attempt("docker", ["rmi", "--force", ...built]));

  test("has its agents, label, limits and mount, and takes workloads on every node", async () => {
    expect(await etcdVoters(`${NAME}-server-1`)).toEqual(serversOf(NAME, 1));
    expect(await user.kubectl("get", "nodes", "-l", "tier=web", "-o", "name")).toBe(`node/${NAME}-agent-2`);
    expect((await user.get("nodes")).items.map(({ spec }) => spec.taints)).toEqual(Array(3).fill(undefined));
    const limits = ["inspect", "--format", "{{.HostConfig.Memory}} {{.HostConfig.NanoCpus}}"];
    expect(await docker(...limits, `${NAME}-agent-1`, `${NAME}-server-1`)).toBe("1073741824 1500000000\n0 1500000000");
    user.write("data/note", "mounted");
    expect(await docker("exec", `${NAME}-agent-1`, "cat", "/data/note")).toBe("mounted");
    await docker("exec", `${NAME}-agent-2`, "test", "!", "-e", "/data");
  });

  test("has its kubelet flag, inline file, variable and shared network, and resolves its aliases over UDP", async () => {
    const agent = `${NAME}-agent-1`;
    expect((await user.get("nodes")).items.map(({ status }) => status.capacity.pods)).toEqual(Array(3).fill("60"));
    expect(await docker("exec", agent, "cat", "/etc/motd")).toBe("A node of from-k3d");
    const environmentOn = (node) => docker("exec", node, "sh", "-c", "cat /proc/$(pgrep -x kubelet)/environ");
    expect(await environmentOn(agent)).toContain("SITE=first floor");
    expect(await environmentOn(`${NAME}-agent-2`)).not.toContain("SITE");
    expect(await user.quorate("spec", NAME)).not.toMatch(/first floor|A node of/);
    const onShared = await docker("ps", "--filter", `network=${NAME}-shared`, "--format", "{{.Names}}");
    expect(onShared.split("\n").sort()).toEqual([agent, `${NAME}-agent-2`, `${NAME}-server-1`]);
    expect(await lookUp("db.example.test")).toEqual(["192.0.2.10"]);
    expect(await lookUp("host.k3d.internal")).toEqual(await lookUp("host.quorate.internal"));
  });

  test("runs an image that was built and loaded, which answers on the load balancer's port", async () => {
    await build("test-app:dev", "first build");
    user.write("test-app:dev", "a program with its image's name");
    const loads = async (...args) =>
      (await user.json("image", "load", NAME, ...args)).nodes.map(({ loaded }) => loaded.length);
    expect(await loads("test-app:dev", "--node", "agent-1")).toEqual([1]);
    expect(await loads("test-app:dev")).toEqual([1, 0, 1]);
    await runPod(user, "app", onPort("test-app:dev", 80), { nodeSelector: { tier: "web" } });
    await awaitPage(8080, "first build");
    await eventually(async () =>
      expect(await Promise.all(Array.from({ length: 10 }, () => pageAt(8080)))).toEqual(Array(10).fill("first build")),
    );

    await build("test-app:dev", "second build");
    await docker("save", "--output", `${user.folder}/app.tar`, "test-app:dev");
    const archive = user.write("app.tar.gz", gzipSync(readFileSync(`${user.folder}/app.tar`)));
    expect(await loads(archive)).toEqual([1, 1, 1]);
    expect(await loads("app.tar", "test-app:dev")).toEqual([0, 0, 0]);
    await user.kubectl("delete", "pod", "app");
    await runPod(user, "app", onPort("test-app:dev", 80), { nodeSelector: { tier: "web" } });
    await awaitPage(8080, "second build");
    expect(await user.try(["image", "load", NAME, "test-absent"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("No such image"),
    });
  });

  test("pulls from its local registry, and publishes another port while it runs", async () => {
    await build("localhost:5001/pushed:1", "from the registry");
    await docker("push", "localhost:5001/pushed:1");
    const initContainers = [{ name: "by-name", image: `k3d-${NAME}-registry:5000/pushed:1`, command: ["echo"] }];
    await runPod(user, "pushed", onPort("localhost:5001/pushed:1", 81), {
      nodeName: `${NAME}-agent-1`,
      initContainers,
    });
    expect(
      await user.kubectl("get", "configmap", "local-registry-hosting", "-n", "kube-public", "-o", "yaml"),
    ).toContain("localhost:5001");

    const taken = createServer().listen(8082, "127.0.0.1");
    await once(taken, "listening");
    const refused = await user.try(["ports", NAME, "--add", "8082:81"]).finally(() => taken.close());
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("8082 is in use") });
    expect(await pageAt(8080)).toBe("second build");

    const balancer = () => docker("inspect", "--format", "{{.State.StartedAt}}", `${NAME}-balancer`);
    const started = await balancer();
    await user.quorate("ports", NAME, "--add", "8081:81@agent:0", "--remove", "8080", "--yes");
    await awaitPage(8081, "from the registry");
    await expect(pageAt(8080)).rejects.toThrow();
    expect(await balancer()).toBe(started);
    expect(await user.quorate("ports", NAME)).toMatch(/127\.0\.0\.1:8081 +81 +agent-1/);
    expect((await user.try(["scale", NAME, "--agents", "0", "--yes"])).stderr).toContain('8081 goes to "agent-1"');
  });

  test("pulls through a mirror and from a private registry, with credentials that are in no record, log or event", async () => {
    const terms = { algorithm: "ECDSA-P256", validForMs: 86_400_000 };
    const ca = await issue({ commonName: "registry-ca", usages: ["authority"] }, terms);
    const leaf = await issue(
      { commonName: "registry", usages: ["server"], sans: ["host.quorate.internal"] },
      terms,
      ca,
    );
    const [mirror, own] = [
      await guardedRegistry(createServer),
      await guardedRegistry((serve) => createTlsServer(leaf, serve)),
    ];
    const login = { username: "puller", passwordFile: user.write("password", "pa ss:wd\r\n") };
    const registries = [
      { host: "docker.io", mirrors: [`http://${mirror}`] },
      { host: mirror, ...login },
      { host: own, caFile: user.write("ca.crt", ca.cert), ...login },
    ];
    await docker("tag", "localhost:5001/pushed:1", "localhost:5001/library/mirrored:1");
    built.push("localhost:5001/library/mirrored:1");
    await docker("push", built.at(-1));
    const spec = await user.json("spec", NAME);
    await user.quorate("apply", "-f", user.write("cluster.yaml", { ...spec, registries }), "--yes");
    // This kubelet has pulled nothing yet, and so remembers no absence of credentials.
    const nodeName = `${NAME}-server-1`;
    await runPod(user, "mirrored", { image: "mirrored:1" }, { nodeName });
    await runPod(user, "private", { image: `${own}/pushed:1` }, { nodeName });
    const holders = [...user.homeFiles()].filter(([, text]) => text.includes("pa ss:wd"));
    expect(holders.filter(([path]) => !path.startsWith(`${user.home}/applied/`))).toEqual([]);

    await user.quorate("apply", "-f", user.write("cluster.yaml", { ...spec, registries: [] }), "--yes");
    expect(await docker("exec", nodeName, "ls", "/etc/containerd/certs.d", "/etc/quorate/registries")).not.toMatch(
      /docker\.io|internal|config\.json/,
    );
  });

  test("has its ports and its registry again after a stop, and leaves nothing when it is deleted", async () => {
    await user.quorate("cluster", "stop", NAME, "--yes");
    expect(await docker("ps", "--quiet", "--filter", `label=quorate.cluster=${NAME}`)).toBe("");
    expect(await user.try(["ports", NAME, "--remove", "8081"])).toMatchObject({ status: 2 });
    await user.quorate("cluster", "start", NAME);
    await awaitPage(8081, "from the registry");
    expect(await lookUp("db.example.test")).toEqual(["192.0.2.10"]);
    expect(await (await fetch("http://127.0.0.1:5001/v2/_catalog")).text()).toContain("pushed");
    await user.quorate("cluster", "delete", "--config", exampleFile("k3d.yaml"), "--yes");
    expect(await engineContents()).toEqual(before);
  });
});
