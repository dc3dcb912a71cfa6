import { createHash, randomBytes, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { issue } from "../../packages/core/src/pki/certificate.ts";
import { cisResultOf } from "../support/cis.ts";
import {
  awaitPhase,
  engineContents,
  etcdVoters,
  eventually,
  KUBEADM_UPGRADE,
  serversOf,
  timeToWrite,
} from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker, lines } from "../support/run.ts";
import { expectHidden, plantSecret } from "../support/secrets.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-ha";
const SERVERS = serversOf(NAME, 3);
const AGENT = `${NAME}-agent-1`;
const NODES = [...SERVERS, AGENT];

const busybox = (name, nodeName, script) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, labels: { app: name } },
  spec: {
    nodeName,
    terminationGracePeriodSeconds: 0,
    containers: [{ name, image: "docker.io/library/busybox:stable", command: ["sh", "-c", script] }],
  },
});

describeWith(CLUSTERS, "three servers and an agent, from one command", () => {
  const user = userForSuite();
  let before: string[];
  let created: { stdout: string; stderr: string };

  beforeAll(async () => {
    before = await engineContents();
    created = await user.try(["create", NAME, "--servers", "3", "--agents", "1"]);
    expect(created.status, created.stderr).toBe(0);
  });

  test("are Ready the moment that the command returns", async () => {
    expect(await etcdVoters(SERVERS[0])).toEqual(SERVERS);
    for (const server of SERVERS)
      expect(await docker("exec", server, "curl", "-sk", "https://127.0.0.1:6443/readyz")).toBe("ok");
    await user.kubectl("wait", "--for=condition=Ready", "--timeout=0", ...NODES.map((node) => `node/${node}`));
    expect((await user.get("deployment", "coredns", "-n", "kube-system")).status.readyReplicas).toBe(2);

    const status = await user.json("status", NAME);
    expect(status).toMatchObject({ phase: "Ready", faultTolerance: 1, problems: [] });
    expect(status.nodes.map(({ name, ready }) => [name, ready])).toEqual(NODES.map((name) => [name, true]));
    expect(status.nodes.map(({ etcd }) => String(etcd)).sort()).toEqual(["leader", "null", "voter", "voter"]);
    expect(created.stdout).toContain(`${NAME} is Ready`);
    expect(created.stderr).toContain(`${SERVERS[2]}: join etcd`);
  });

  test("have a timeline whose critical path is one step after another, up to the last", async () => {
    const { steps, operation } = await user.json("timeline", NAME);
    expect(steps).toHaveLength(operation.steps);
    const path = steps.filter(({ critical }) => critical);
    const endOf = ({ startMs, durationMs }) => startMs + durationMs;
    expect(path.map(({ title }) => title)).toContain("start the API server");
    expect(endOf(path.at(-1))).toBe(Math.max(...steps.map(endOf)));
    for (const [index, { startMs }] of path.slice(1).entries())
      expect(startMs).toBeGreaterThanOrEqual(endOf(path[index]));
    expect(await user.quorate("timeline", NAME)).toMatch(/\nserver-\d: start the API server +[\d.]+ s +█+\n/);
  });

  test("keep workloads off the servers, and leave no token or restarted container", async () => {
    const taints = Object.fromEntries(
      (await user.get("nodes")).items.map(({ metadata, spec }) => [metadata.name, spec.taints]),
    );
    expect(taints[AGENT]).toBeUndefined();
    expect(taints[SERVERS[1]]).toEqual([{ key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" }]);
    expect((await user.get("secrets", "-A")).items).toEqual([]);
    const containers = (await user.get("pods", "-A")).items.flatMap(({ status }) => status.containerStatuses ?? []);
    expect(containers.filter(({ restartCount }) => restartCount > 0)).toEqual([]);
  });

  test("let a pod reach a pod on another node through a Service, and serve logs and exec over verified TLS", async () => {
    const service = {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "web" },
      spec: { selector: { app: "web" }, ports: [{ port: 80 }] },
    };
    const items = [
      busybox("web", SERVERS[1], "echo serving; hostname >/tmp/index.html; httpd -f -h /tmp"),
      busybox("client", AGENT, "sleep 600"),
      service,
    ];
    await user.kubectl("apply", "-f", user.write("web.yaml", { apiVersion: "v1", kind: "List", items }));
    await user.kubectl("wait", "--for=condition=Ready", "--timeout=120s", "pod/web", "pod/client");

    await eventually(
      async () =>
        expect(await user.kubectl("exec", "client", "--", "wget", "-qO-", "http://web.default.svc.cluster.local")).toBe(
          "web",
        ),
      30_000,
    );
    expect(await user.kubectl("logs", "web")).toBe("serving");
    expect(await user.kubectl("config", "current-context")).toBe(`quorate-${NAME}`);
    expect(readFileSync(user.kubeconfig, "utf8")).not.toContain("insecure");
  });

  test("hide a Secret's value from etcd, a snapshot and the audit log, and pass the CIS benchmark's checks", async () => {
    const secret = await plantSecret(user, "password");
    await expectHidden(user, NAME, SERVERS[1], secret);
    const audit = (await Promise.all(SERVERS.map((each) => user.quorate("logs", NAME, each, "audit")))).join("\n");
    expect(audit).toMatch(/"verb":"create".*"username":"kubernetes-admin".*"resource":"secrets".*"name":"password"/);
    for (const text of [secret.value, btoa(secret.value)]) expect(audit).not.toContain(text);
    expect(await cisResultOf(user, SERVERS[1], "server")).toEqual({ checks: 65, failed: [] });
    expect(await cisResultOf(user, AGENT, "agent")).toEqual({ checks: 12, failed: [] });
  });

  test("use the MTU of the engine's default bridge, on the nodes and in pods", async () => {
    const mtu = await docker(
      "network",
      "inspect",
      "bridge",
      "--format",
      '{{index .Options "com.docker.network.driver.mtu"}}',
    );
    expect(await docker("exec", AGENT, "cat", "/sys/class/net/eth0/mtu")).toBe(mtu);
    expect(await user.kubectl("exec", "client", "--", "cat", "/sys/class/net/eth0/mtu")).toBe(mtu);
  });

  test("are a cluster that kubeadm can look after", async () => {
    const report = JSON.parse(
      await user.quorate("exec", NAME, "server-2", "--", "kubeadm", "certs", "check-expiration", "-o", "json"),
    );
    const certificates = [...report.certificates, ...report.certificateAuthorities];
    expect(certificates).toHaveLength(14);
    expect(certificates.filter(({ missing, externallyManaged }) => missing || externallyManaged)).toEqual([]);
    for (const node of NODES) await user.quorate("exec", NAME, node, "--", ...KUBEADM_UPGRADE);
  });

  test("keep the authorities' keys off the agent, and every key out of logs and events", async () => {
    expect(await docker("exec", AGENT, "find", "/etc/kubernetes/pki", "-type", "f")).toBe("/etc/kubernetes/pki/ca.crt");
    const withKeys = [...user.homeFiles()]
      .filter(([, content]) => /PRIVATE KEY|client-key-data/.test(content))
      .map(([path]) => path);
    expect(withKeys).toEqual([`${user.home}/clusters/${NAME}.json`]);
  });

  test("list the certificates of every node and of the kubeconfig, and fail when one is near its expiry", async () => {
    const { certificates, unread } = await user.json("certs", "check", NAME);
    const names = (node) => certificates.filter((each) => each.node === node).map(({ name }) => name);
    expect(unread).toEqual([]);
    expect(names(null)).toContain(user.kubeconfig);
    for (const server of SERVERS)
      expect(names(server)).toEqual(
        expect.arrayContaining([
          "/etc/kubernetes/pki/etcd/peer.crt",
          "/etc/kubernetes/scheduler.conf",
          "/var/lib/kubelet/pki/kubelet-client-current.pem",
        ]),
      );
    expect(await user.try(["certs", "check", NAME, "--within", "400d"])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/apiserver\.crt +kubernetes +\S+ +364d !/),
      stderr: expect.stringContaining(`quorate certs renew ${NAME}`),
    });
  });

  test("issue a credential for another user, with only that user's rights", async () => {
    const asked = [
      "kubeconfig",
      NAME,
      "--user",
      "zoë@example.test",
      "--group",
      "ops_a",
      "--group",
      "b",
      "--ttl",
      "10m",
    ];
    const { kubeconfig, expiresAt } = await user.json(...asked);
    const as = ["--kubeconfig", user.write("zoe", kubeconfig)];
    const { userInfo } = JSON.parse(await user.kubectl(...as, "auth", "whoami", "-o", "json")).status;
    expect(userInfo).toMatchObject({ username: "zoë@example.test", groups: ["ops_a", "b", "system:authenticated"] });
    expect((await user.tryKubectl(...as, "get", "nodes")).stderr).toContain("Forbidden");
    expect(Date.parse(expiresAt) - Date.now()).toBeLessThanOrEqual(600_000);
  });

  test("rotate a kubelet's certificate before it expires", async () => {
    const current = "/var/lib/kubelet/pki/kubelet-client-current.pem";
    const expiry = async () => Date.parse(new X509Certificate(await docker("exec", AGENT, "cat", current)).validTo);
    const [cert, key] = await Promise.all(
      ["crt", "key"].map((kind) => docker("exec", SERVERS[0], "cat", `/etc/kubernetes/pki/ca.${kind}`)),
    );
    const profile = { commonName: `system:node:${AGENT}`, groups: ["system:nodes"], usages: ["client"] };
    const old = await issue(profile, { algorithm: "ECDSA-P256", validForMs: 45_000 }, { cert, key });
    await user.try(["exec", NAME, AGENT, "--", "tee", current], { input: old.cert + old.key });
    expect(await expiry()).toBeLessThan(Date.now() + 3_600_000);
    await docker("exec", AGENT, "systemctl", "restart", "kubelet");
    await eventually(async () => expect(await expiry()).toBeGreaterThan(Date.now() + 300 * 86_400_000), 60_000);
  });

  test("pass 20 MB of binary output, mixed with stderr, byte for byte and with the exit code", async () => {
    const input = randomBytes(20_000_000);
    const { status, bytes } = await user.try(
      ["exec", NAME, "agent-1", "--", "bash", "-c", "tee /dev/stderr; exit 42"],
      { input },
    );
    const digest = (data) => createHash("sha256").update(data).digest("hex");
    expect([status, digest(bytes.stdout), digest(bytes.stderr)]).toEqual([42, digest(input), digest(input)]);
  });

  test("pass a command's arguments as they are, and end it when its client dies", async () => {
    const odd = ["--json", "--help", "", "a b", "$(id)", "'\"", "--"];
    expect(await user.quorate("exec", NAME, "agent-1", "--", "printf", "[%s]", ...odd)).toBe(
      odd.map((argument) => `[${argument}]`).join(""),
    );

    const sleepers = async () =>
      lines(await docker("top", AGENT, "-o", "pid,args")).filter((line) => line.includes("sleep 4321"));
    const { child } = user.start(["exec", NAME, "agent-1", "--", "sleep", "4321"]);
    await eventually(async () => expect(await sleepers()).toHaveLength(1), 20_000);
    child.kill("SIGKILL");
    await eventually(async () => expect(await sleepers()).toEqual([]), 30_000);
  });

  test("change and restart nothing on a second apply", async () => {
    const script =
      "ctr -n k8s.io tasks list | sort; systemctl show -p MainPID kubelet containerd; find /etc/{kubernetes,quorate,cni} -type f -printf '%p %T@\\n' | sort";
    const snapshot = () =>
      Promise.all([
        ...NODES.map((node) => docker("exec", node, "bash", "-c", script)),
        docker("inspect", "--format", "{{.State.StartedAt}} {{.State.Pid}}", ...NODES, `${NAME}-balancer`),
        docker("top", `${NAME}-balancer`, "-o", "pid"),
        readFileSync(user.kubeconfig, "utf8"),
      ]);
    const earlier = await snapshot();
    const files = [
      user.write("same.yaml", { name: NAME, servers: 3, agents: 1 }),
      user.write("spec.yaml", await user.quorate("spec", NAME)),
    ];
    for (const file of files) {
      expect((await user.json("apply", "-f", file, "--dry-run")).steps).toEqual([]);
      expect((await user.json("apply", "-f", file)).operation).toMatchObject({ state: "succeeded", steps: 0 });
    }
    expect(await snapshot()).toEqual(earlier);
  });

  test.each([
    ["network.podCIDR", { network: { podCIDR: "10.200.0.0/16" } }],
    ["network.serviceCIDR", { network: { serviceCIDR: "10.112.0.0/16" } }],
    ["driver", { driver: "ssh" }],
    ["driver.image", { driver: { image: "another/node" } }],
  ])("refuse a change to %s by name", async (key, change) => {
    const { status, stderr } = await user.try(["apply", "-f", user.write("changed.yaml", { name: NAME, ...change })]);
    expect(status).toBe(2);
    expect(stderr).toMatch(new RegExp(`changed.yaml:\\d+:\\d+: ${key}: `));
  });

  test("refuse their name to a second create", async () => {
    const { status, stderr } = await user.try(["create", NAME]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("[name-in-use]")]);
  });

  test("take writes with the first server stopped, and say which server is down", async () => {
    await docker("stop", "--time", "0", SERVERS[0]);
    expect(await timeToWrite(user, "first-is-down")).toBeLessThan(15_000);
    const status = await awaitPhase(user, NAME, "Degraded");
    expect(status).toMatchObject({ faultTolerance: 0 });
    expect(await user.quorate("status", NAME)).toContain(`${SERVERS[0]}: its machine is stopped`);
  });

  test("are deleted only when that is confirmed, and then leave nothing", async () => {
    expect(await user.try(["delete", NAME])).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
    await user.quorate("delete", NAME, "--yes");
    expect(await engineContents()).toEqual(before);
    expect(readFileSync(user.kubeconfig, "utf8")).not.toContain(NAME);
    expect([...user.homeFiles()].filter(([, content]) => content.includes("PRIVATE KEY"))).toEqual([]);
    expect((await user.json("list")).clusters).toEqual([]);
    expect(await user.quorate("delete", NAME, "--yes")).toContain("no cluster");
  });
});
