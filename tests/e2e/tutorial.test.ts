// Runs docs/start/tutorial.md with the installed package, while Prometheus and two colleagues look on.
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { engineContents, eventually, serversOf, timeToWrite } from "../support/cluster.ts";
import { INSTALLS } from "../support/installed.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { serveMetrics, startPrometheus } from "../support/prometheus.ts";
import { attempt, docker, run } from "../support/run.ts";
import { User } from "../support/user.ts";
import { runPod } from "../support/web.ts";

describeWith([...CLUSTERS, "the lab", "the installed package", "Prometheus"], "the tutorial", () => {
  const inPackage = (path) => join(INSTALLS, "tarball/lib/node_modules/quorate", path);
  const user = new User([join(INSTALLS, "tarball/bin/quorate")]);
  user.env.PATH = `${INSTALLS}/tarball/bin:${user.env.PATH}`;
  const sections = readFileSync(inPackage("docs/start/tutorial.md"), "utf8").split(/^## /m).slice(1);
  const left = new Map(
    sections.map((text) => [text.split("\n")[0], text.match(/(?<=^```sh\n).*?(?=^```)/gms).join("")]),
  );
  const as = (kubeconfig, ...args) => attempt("kubectl", ["--kubeconfig", kubeconfig, ...args]);
  /** Each API server learns of a new binding a moment later. */
  const works = (...args) => eventually(async () => expect(await as(...args)).toMatchObject({ status: 0 }), 5000);
  const isRefused = { status: 1, stderr: expect.stringContaining("is forbidden") };
  /** The lab's version of Kubernetes comes to its end of life some day. */
  const firing = async () => (await prometheus.firing()).filter((name) => name !== "QuorateKubernetesEndOfLife");
  let [prometheus, metrics, before] = [];

  function follow(heading, edit = (commands) => commands) {
    const commands = edit(left.get(heading));
    left.delete(heading);
    return run("bash", ["-euc", commands], { cwd: user.folder, env: user.env });
  }

  async function grant(name, role) {
    const kubeconfig = await user.quorate("access", "grant", "demo", name, "--role", role);
    return user.write(`${name}-${Date.now()}.kubeconfig`, kubeconfig);
  }

  async function audited(resource) {
    const logs = serversOf("demo", 3).map((server) => docker("exec", server, "cat", "/var/log/quorate/audit.log"));
    const lines = (await Promise.all(logs)).join("\n").split("\n");
    return lines.filter((line) => line.includes(`"name":"${resource}"`)).map((line) => JSON.parse(line).user.username);
  }

  beforeAll(async () => {
    before = await engineContents();
    metrics = await serveMetrics(user);
    prometheus = await startPrometheus(user, metrics, inPackage("prometheus/alerts.yaml"));
  });
  afterAll(() => Promise.all([prometheus?.stop(), user.leave()]));

  test("installs, and an alert says that no daemon runs yet", async () => {
    await eventually(async () => expect(await firing()).toEqual(["QuorateDaemonDown"]));
    // The lab has no route out, so scripts/with-package has run that line.
    await follow("Install", (commands) => commands.replace(/^npm install --global .*npm pack.*/, ""));
  });

  test("creates a cluster, whose metrics promtool passes", async () => {
    expect((await follow("Create a cluster")).match(/ Ready +control-plane/g)).toHaveLength(3);
    await eventually(async () => expect(await prometheus.values("quorate_cluster_fault_tolerance")).toEqual([1]));
    expect(await prometheus.values('quorate_node_ready{cluster="demo"}')).toEqual([1, 1, 1]);
    await run("promtool", ["check", "metrics"], { input: await (await fetch(`http://${metrics}/metrics`)).text() });
    await eventually(async () => expect(await firing()).toEqual([]));
  });

  test("deploys an application", async () => {
    expect(await follow("Deploy an application")).toContain("Hello from web-");
  });

  test("gives a colleague a role, and takes it back for good", async () => {
    // RBAC that names her by hand must not outlast the revocation.
    await user.kubectl("create", "clusterrolebinding", "by-hand", "--clusterrole=edit", "--user=alice");
    const first = await grant("alice", "view");
    await works(first, "get", "deployment", "web");
    expect(await as(first, "create", "configmap", "hers")).toMatchObject(isRefused);
    expect((await user.json("access", "list")).grants).toMatchObject([{ user: "alice", role: "view" }]);

    await user.quorate("access", "revoke", "demo", "alice");
    await eventually(async () => expect(await as(first, "get", "pods")).toMatchObject(isRefused), 5000);
    expect((await user.json("access", "list")).grants).toEqual([]);

    const second = await grant("alice", "edit");
    await works(second, "create", "configmap", "hers");
    expect(await as(first, "get", "pods")).toMatchObject(isRefused);
    expect(await audited("hers")).toEqual([expect.stringMatching(/^alice#/)]);

    await grant("alice", "view");
    await eventually(async () => expect(await as(second, "get", "pods")).toMatchObject(isRefused), 5000);
    expect((await user.try(["access", "revoke", "demo", "alicia"])).stderr).toMatch(/no grant.*\n.*are: alice\./);
  });

  test("names a bus admin in the audit log, until the admin is removed", async () => {
    const { env } = await user.json("daemon", "user", "add", "bob", "--role", "admin");
    const take = async () => (await user.try(["kubeconfig", "demo"], { env })).stdout;
    const his = user.write("bob.kubeconfig", await take());
    expect(await take()).toBe(readFileSync(his, "utf8"));
    await works(his, "create", "namespace", "his");
    expect(await audited("his")).toContainEqual(expect.stringMatching(/^bob#/));
    await user.quorate("daemon", "user", "remove", "bob");
    await eventually(async () => expect(await as(his, "get", "pods")).toMatchObject(isRefused), 5000);
  });

  test("lets a Prometheus in the cluster scrape the control plane, and nobody without the right", async () => {
    await user.quorate("addons", "demo", "--enable", "controlPlaneMetrics");
    const { address } = (await user.json("status", "demo")).nodes[1];
    const token = await user.kubectl("create", "token", "default");
    const statusOf = (port, path, ...more) =>
      run("curl", [
        "-sk",
        "--noproxy",
        "*",
        "-o",
        "/dev/null",
        "-w",
        "%{http_code}",
        ...more,
        `https://${address}:${port}${path}`,
      ]);
    for (const port of [2381, 10_257, 10_259]) {
      expect(await statusOf(port, "/metrics")).toBe("403");
      expect(await statusOf(port, "/metrics", "-H", `Authorization: Bearer ${token}`)).toBe("403");
    }
    await user.kubectl(
      "create",
      "clusterrolebinding",
      "scrape",
      "--clusterrole=system:monitoring",
      "--serviceaccount=default:default",
    );
    const config = {
      ...parse(readFileSync(inPackage("prometheus/control-plane.yaml"), "utf8")),
      global: { scrape_interval: "3s" },
    };
    await docker("cp", realpathSync(await run("which", ["prometheus"])), "demo-server-2:/opt/prometheus");
    await docker("cp", user.write("in-cluster.yaml", stringify(config)), "demo-server-2:/opt/prometheus.yaml");
    const command = ["/opt/prometheus", "--config.file=/opt/prometheus.yaml", "--storage.tsdb.path=/tmp/data"];
    const container = { image: "busybox:stable", command, volumeMounts: [{ name: "opt", mountPath: "/opt" }] };
    await runPod(user, "prometheus", container, {
      nodeName: "demo-server-2",
      volumes: [{ name: "opt", hostPath: { path: "/opt" } }],
    });
    const count = async (query) => {
      const path = `/api/v1/namespaces/default/pods/prometheus:9090/proxy/api/v1/query?${new URLSearchParams({ query })}`;
      return JSON.parse(await user.kubectl("get", "--raw", path)).data.result.length;
    };
    const queries = ["up == 1", "etcd_server_has_leader", 'leader_election_master_status{component="scheduler"}'];
    await eventually(async () => expect(await Promise.all(queries.map(count))).toEqual([9, 3, 3]));
    await user.kubectl("delete", "pod", "prometheus");
  });

  test("loses a server, and the alert fires", async () => {
    // A person takes longer to type the next command than etcd does to elect a leader.
    const [loss] = left.get("Lose a server").split("\n");
    await run("bash", ["-c", loss]);
    await timeToWrite(user, "after-the-loss");
    expect(await follow("Lose a server", (commands) => commands.replace(loss, ""))).toMatch(
      /Degraded, fault tolerance 0.*Hello from web-/s,
    );
    expect(await user.try(["status", "demo", "--check"])).toMatchObject({ status: 1 });
    await eventually(async () => expect(await firing()).toContain("QuorateNoFaultTolerance"));
  });

  test("repairs the cluster, and the alert clears", async () => {
    expect(await follow("Repair the cluster")).toMatch(/client +cluster\.repair +succeeded/);
    await eventually(async () => expect(await prometheus.values("quorate_cluster_fault_tolerance")).toEqual([1]));
    await eventually(async () => expect(await firing()).toEqual([]));
    expect(await prometheus.values("quorate_snapshot_last_success_timestamp_seconds > 0")).toHaveLength(1);
  });

  test("deletes the cluster, and has no other section", async () => {
    await follow("Delete the cluster");
    expect(await engineContents()).toEqual(before);
    expect([...left.keys()]).toEqual([]);
  });
});
