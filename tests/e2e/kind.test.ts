import { once } from "node:events";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { engineContents, etcdVoters, eventually, serversOf } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker, run } from "../support/run.ts";
import { userForSuite, userForTest } from "../support/user.ts";
import { awaitPage, exampleFile, runPod } from "../support/web.ts";

const NAME = "from-kind";
const SERVERS = serversOf(NAME, 3);
const AGENT = `${NAME}-agent-1`;

describeWith([...CLUSTERS, "the lab"], "a cluster from kind's file", () => {
  const user = userForSuite();
  let before = [];

  beforeAll(async () => {
    before = await engineContents();
    user.write("index.html", "from the mount");
    await user.quorate("create", "cluster", "--config", exampleFile("kind.yaml"), "--wait", "5m", "--retain");
  });

  test("has three control planes with the patch, and a worker with its label", async () => {
    expect(await etcdVoters(SERVERS[0])).toEqual(SERVERS);
    const { items } = await user.get("pods", "-n", "kube-system", "-l", "component=kube-apiserver");
    expect(items.map(({ spec }) => spec.containers[0].command.includes("--event-ttl=3h"))).toEqual([true, true, true]);
    expect(await user.kubectl("get", "nodes", "-l", "tier=web", "-o", "name")).toBe(`node/${AGENT}`);
    expect((await user.json("apply", "-f", exampleFile("kind.yaml"))).operation.steps).toBe(0);
  });

  test("serves the mounted folder on the mapped port, from a runtime of its containerd patch, and cannot write to it", async () => {
    const container = {
      image: "docker.io/library/busybox:stable",
      command: ["httpd", "-f", "-h", "/site"],
      volumeMounts: [{ name: "site", mountPath: "/site" }],
    };
    const runtime = {
      apiVersion: "node.k8s.io/v1",
      kind: "RuntimeClass",
      metadata: { name: "second" },
      handler: "second",
    };
    await user.kubectl("apply", "-f", user.write("runtime.yaml", runtime));
    const volumes = [{ name: "site", hostPath: { path: "/site" } }];
    await runPod(user, "web", container, { volumes, runtimeClassName: "second" });
    const ports = [{ port: 80, nodePort: 30080 }];
    const service = {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "web" },
      spec: { type: "NodePort", selector: { name: "web" }, ports },
    };
    await user.kubectl("apply", "-f", user.write("service.yaml", service));
    await awaitPage(8080, "from the mount");
    expect((await user.try(["exec", NAME, "agent-1", "--", "touch", "/site/new"])).stderr).toContain("Read-only");
  });

  test("gives nodes and pods this machine as host.quorate.internal, and has kind's StorageClass", async () => {
    const server = createServer((_request, reply) => reply.end("from the host")).listen(0, "0.0.0.0");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const url = `http://host.quorate.internal:${server.address().port}`;
    expect(await user.quorate("exec", NAME, "agent-1", "--", "curl", "-sS", url)).toBe("from the host");
    expect(await user.kubectl("exec", "web", "--", "wget", "-qO-", url)).toBe("from the host");
    expect(await user.kubectl("get", "storageclass")).toContain("standard (default)");
  });

  test("has a shell with a terminal, and logs", async () => {
    const shown = await user.onTerminal(["shell", NAME], [["# $", "stty size; kubectl get node -o name; exit"]]);
    expect(shown).toMatch(new RegExp(`40 120.*node/${AGENT}`, "s"));
    expect(await user.quorate("exec", NAME, "server-1", "--", "ls", "/run")).not.toContain("quorate-shell");
    expect((await user.try(["shell", NAME])).stderr).toContain("needs a terminal");

    expect((await user.json("logs", NAME, "agent-1", "--lines", "3")).lines).toEqual(
      Array(3).fill(expect.stringContaining("kubelet")),
    );
    expect(await user.quorate("logs", NAME, "server-2", "etcd", "--tail", "999")).toContain("starting an etcd server");
    expect(await user.try(["logs", NAME, "agent-1", "etcd"])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/It has .*kube-proxy/),
    });
    expect(await user.quorate("completion", "bash", "--", "logs", NAME, `${NAME}-a`)).toBe(AGENT);
  });

  test("passes doctor, and is no orphan to another home", async () => {
    const { healthy, checks } = await user.json("doctor", NAME);
    const states = Object.fromEntries(checks.map(({ name, state }) => [name, state]));
    expect([healthy, states]).toMatchObject([
      true,
      { [NAME]: "ok", engine: "ok", "nats-server": "ok", "nodes' disks": "ok" },
    ]);
    expect((await userForTest().json("doctor")).orphans.map(({ name }) => name)).not.toContain(NAME);
  });

  test("gives a support bundle that shows why it is broken, with none of its keys or tokens", async () => {
    const bootstrap = await docker("exec", SERVERS[0], "kubeadm", "token", "create");
    const account = await user.kubectl("create", "token", "default");
    await docker("exec", AGENT, "systemd-run", "--wait", "--unit", "quorate-leak", "echo", bootstrap, account);
    await docker("exec", AGENT, "touch", "/etc/systemd/system/quorate-leak.service");
    const broken = "s/- --event-ttl=3h/- --no-such-flag=1\\n    - --oidc-client-secret=hunter2hunter2/";
    await docker("exec", SERVERS[1], "sed", "-i", broken, "/etc/kubernetes/manifests/kube-apiserver.yaml");
    await docker("exec", SERVERS[1], "pkill", "-KILL", "kube-apiserver");
    await eventually(async () =>
      expect(await user.quorate("logs", NAME, "server-2", "kube-apiserver")).toContain("unknown flag"),
    );
    await docker("kill", SERVERS[2]);
    await eventually(async () =>
      expect((await user.try(["doctor", NAME])).stdout).toMatch(
        /failed +from-kind: .*server-3: its machine is stopped/,
      ),
    );

    const { path, missing } = await user.json("support-bundle", NAME);
    expect([statSync(path).mode & 0o777, missing]).toEqual([0o600, [expect.stringContaining(SERVERS[2])]]);
    const folder = join(user.folder, "bundle");
    mkdirSync(folder);
    await run("tar", ["-xzf", path, "-C", folder, "--strip-components=1"]);
    expect(readFileSync(join(folder, "summary.txt"), "utf8")).toMatch(
      /server-2: API server: nothing answers.*server-3: its machine is stopped/s,
    );
    expect(JSON.parse(readFileSync(join(folder, "bundle.json"), "utf8"))).toMatchObject({
      version: 1,
      spec: { name: NAME },
    });
    expect(await run("grep", ["-rl", "unknown flag: --no-such-flag", folder])).toContain(
      `nodes/${SERVERS[1]}/pods/kube-apiserver`,
    );
    expect(readFileSync(join(folder, "nodes", AGENT, "quorate-leak.log"), "utf8")).toContain("[removed] [removed]");

    const everything = await run("tar", ["-xzOf", path]);
    const keys = await docker(
      "exec",
      SERVERS[0],
      "bash",
      "-c",
      "cat $(find /etc/kubernetes/pki -name '*.key') /etc/kubernetes/*.conf",
    );
    const held = [
      keys,
      readFileSync(user.kubeconfig, "utf8"),
      readFileSync(join(user.home, "clusters", `${NAME}.json`), "utf8"),
    ];
    const pieces = held
      .join()
      .match(/[A-Za-z0-9+/]{64}/g)
      .filter((piece) => /[A-Z]/.test(piece));
    const { password } = JSON.parse(readFileSync(join(user.home, "bus.json"), "utf8"));
    expect(pieces.length).toBeGreaterThan(300);
    expect(
      [...pieces, password, bootstrap, account, "hunter2"].filter((secret) => everything.includes(secret)),
    ).toEqual([]);
  });

  test("is an orphan once it is forgotten, which doctor removes only when told to", async () => {
    await user.quorate("forget", NAME, "--yes");
    expect(await user.quorate("doctor")).toMatch(
      /warning +leftovers: .*from-kind \(6 containers, 1 network, 4 volumes, and it is running\)/,
    );
    expect(await user.json("doctor", "--prune", "--yes")).toMatchObject({ pruned: [], orphans: [{ name: NAME }] });
    expect(await user.try(["doctor", "--prune", "--running"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--yes"),
    });
    await user.onTerminal(["doctor", "--prune", "--running"], [["Go ahead", "y"]]);
    expect(await engineContents()).toEqual(before);
  });
});
