// Looks at a cluster without Quorate's help.
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "node:tls";
import { expect, vi } from "vitest";
import { docker, lines } from "./run.ts";

const ETCD = "/etc/kubernetes/pki/etcd";
export const ETCD_CURL = [
  "curl",
  "--http1.1",
  "-sSf",
  "-m",
  "5",
  "--cacert",
  `${ETCD}/ca.crt`,
  "--cert",
  `${ETCD}/healthcheck-client.crt`,
  "--key",
  `${ETCD}/healthcheck-client.key`,
];

export const eventually = (check, timeout = 120_000) => vi.waitFor(check, { timeout, interval: 500 });

export async function askEtcd(server, path, body = {}) {
  const url = `https://127.0.0.1:2379/v3/${path}`;
  return JSON.parse(await docker("exec", server, ...ETCD_CURL, "-d", JSON.stringify(body), url));
}

export const etcdMembers = async (server) => (await askEtcd(server, "cluster/member/list")).members;

/** With their volumes. */
export const destroy = (...containers) => docker("rm", "--force", "--volumes", ...containers);

export const runningIn = async (cluster) =>
  lines(await docker("ps", "--filter", `label=quorate.cluster=${cluster}`, "--format", "{{.Names}}")).sort();

export const bootOf = async (container) =>
  Date.parse(await docker("inspect", "--format", "{{.State.StartedAt}}", container));

export async function etcdVoters(server) {
  return (await etcdMembers(server)).map(({ name, isLearner }) => (isLearner ? `${name} (learner)` : name)).sort();
}

export const serversOf = (name, count) => Array.from({ length: count }, (_, index) => `${name}-server-${index + 1}`);

export const awaitPhase = (user, name, phase) =>
  eventually(async () => {
    const status = await user.json("status", name);
    expect(status.phase, status.problems.join("; ")).toBe(phase);
    return status;
  });

/** Tries a write again every 2 s, as a client would, and gives the time until one succeeded. */
export async function timeToWrite(user, key) {
  const started = Date.now();
  const file = user.write(`${key}.yaml`, {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: key },
    data: { key },
  });
  for (;;) {
    const { status, stderr } = await user.tryKubectl(
      "apply",
      "--server-side",
      "--validate=false",
      "--request-timeout=2s",
      "-f",
      file,
    );
    if (status === 0) return Date.now() - started;
    if (Date.now() - started > 60_000) throw new Error(`No write succeeded in a minute: ${stderr}`);
    await sleep(100);
  }
}

export async function servedBy(host) {
  const socket = connect({ host, port: 6443, rejectUnauthorized: false });
  await once(socket, "secureConnect");
  const certificate = new X509Certificate(socket.getPeerCertificate().raw);
  socket.destroy();
  return certificate;
}

export const filesOn = (server) =>
  docker("exec", server, "bash", "-c", "find /etc/kubernetes /etc/quorate -type f | sort | xargs sha256sum");

export const certificatesOf = async (user, name) =>
  JSON.parse((await user.try(["certs", "check", name, "--json"])).stdout).certificates;

/** Every container, volume and network on the engine, but for the image caches, which outlive clusters. */
export async function engineContents() {
  const lists = await Promise.all([
    docker("ps", "-a", "--format", "{{.Names}}"),
    docker("volume", "ls", "-q"),
    docker("network", "ls", "--format", "{{.Name}}"),
  ]);
  return lists
    .flatMap(lines)
    .filter((name) => !name.startsWith("quorate-images-"))
    .sort();
}

/** Kills the daemon once the operation has got that far, and has the next one finish it. */
export async function killDaemonAt(user, name, { id }, matches) {
  const { pid } = await user.json("daemon", "status");
  await awaitEvent(user, name, (event) => event.operation === id && matches(event));
  process.kill(pid, "SIGKILL");
  await user.quorate("wait", name);
  const { events } = await user.json("events", name);
  expect(events.filter(({ operation }) => operation === id).map(({ type }) => type)).toContain("operation.resumed");
}

/** Resolves with the first event that matches, as it happens. */
export function awaitEvent(user, name, matches) {
  const { child, ended } = user.start(["events", name, "--follow", "--json"]);
  let seen = "";
  return new Promise((resolve, reject) => {
    child.stdout.on("data", (chunk) => {
      seen += chunk;
      const events = seen
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line));
      const found = events.find(matches);
      if (found) resolve(found);
    });
    ended.then(({ stderr }) => reject(new Error(`The events ended: ${stderr}`)));
  }).finally(() => child.kill());
}

export async function expectVersion(user, version, count) {
  const { items: nodes } = await user.get("nodes");
  expect(nodes.map(({ status }) => status.nodeInfo.kubeletVersion)).toEqual(Array(count).fill(version));
  expect(nodes.flatMap(({ spec }) => spec.taints ?? []).filter(({ key }) => key.startsWith("quorate/"))).toEqual([]);
  const { items: pods } = await user.get("pods", "-n", "kube-system");
  const images = pods.map(({ spec }) => spec.containers[0].image).filter((image) => image.includes("/kube-"));
  expect([...new Set(images.map((image) => image.split(":")[1]))]).toEqual([version]);
}

/** From 1.35, kubeadm refuses a machine with cgroup v1 unless that check is skipped. */
export const KUBEADM_UPGRADE = "kubeadm upgrade node --dry-run --ignore-preflight-errors SystemVerification".split(" ");

/** For a test of CI that is not about them. On two cores, the default ones make each operation a fifth slower. */
export const NO_ADDONS = { addons: { networkPolicy: false, storage: false } };
