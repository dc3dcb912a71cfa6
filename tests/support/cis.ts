// The 65 automated checks of the CIS Kubernetes Benchmark 1.12, by the numbers that kube-bench gives them.
import { parse } from "yaml";
import { docker, lines } from "./run.ts";

const KUBERNETES = "/etc/kubernetes";
const manifest = (component) => `${KUBERNETES}/manifests/${component}.yaml`;
const ADMIN_FILES = [`${KUBERNETES}/admin.conf`, `${KUBERNETES}/super-admin.conf`];

/** What the node really has: its processes' flags, its files' modes and owners, and its components' settings. */
function look(node) {
  const shell = (script, ...args) => docker("exec", node, "bash", "-ec", script, "cis", ...args);
  const stat = async (format, paths) => lines(await shell(`stat -c "$1" "\${@:2}"`, format, ...[paths].flat()));
  return {
    shell,
    isPrivate: async (paths, mode = "600") => (await stat("%a", paths)).every((each) => each === mode),
    isOwnedBy: async (paths, owner = "root") =>
      (await stat("%U:%G", paths)).every((each) => each === `${owner}:${owner}`),
    async flagsOf(program) {
      const words = lines(await shell(`tr '\\0' '\\n' <"/proc/$(pgrep -o -f "^(/\\S*/)?$1 ")/cmdline"`, program));
      return Object.fromEntries(words.slice(1).map((word) => word.match(/^--([^=]+)=?(.*)$/).slice(1)));
    },
  };
}

const includes = (list, item) => (list ?? "").split(",").includes(item);

/** Each file has a check of its mode, and then one of its owner. */
function fileChecks({ isPrivate, isOwnedBy }, section, filesByNumber) {
  return Object.fromEntries(
    Object.entries(filesByNumber).flatMap(([number, paths]) => [
      [`${section}.${number}`, isPrivate(paths)],
      [`${section}.${Number(number) + 1}`, isOwnedBy(paths)],
    ]),
  );
}

const apiServerChecks = (api) => ({
  "1.2.2": !api["token-auth-file"],
  "1.2.4": api["kubelet-client-certificate"] && api["kubelet-client-key"],
  "1.2.5": api["kubelet-certificate-authority"],
  "1.2.6": !includes(api["authorization-mode"] ?? "AlwaysAllow", "AlwaysAllow"),
  "1.2.7": includes(api["authorization-mode"], "Node"),
  "1.2.8": includes(api["authorization-mode"], "RBAC"),
  "1.2.10": !includes(api["enable-admission-plugins"], "AlwaysAdmit"),
  "1.2.12": !includes(api["disable-admission-plugins"], "ServiceAccount"),
  "1.2.13": !includes(api["disable-admission-plugins"], "NamespaceLifecycle"),
  "1.2.14": includes(api["enable-admission-plugins"], "NodeRestriction"),
  "1.2.15": api.profiling === "false",
  "1.2.16": api["audit-log-path"],
  "1.2.17": api["audit-log-maxage"] >= 30,
  "1.2.18": api["audit-log-maxbackup"] >= 10,
  "1.2.19": api["audit-log-maxsize"] >= 100,
  "1.2.21": api["service-account-lookup"] !== "false",
  "1.2.22": api["service-account-key-file"],
  "1.2.23": api["etcd-certfile"] && api["etcd-keyfile"],
  "1.2.24": api["tls-cert-file"] && api["tls-private-key-file"],
  "1.2.25": api["client-ca-file"],
  "1.2.26": api["etcd-cafile"],
  "1.2.30": api["service-account-extend-token-expiration"] === "false",
});

const controllerChecks = (manager, scheduler) => ({
  "1.3.2": manager.profiling === "false",
  "1.3.3": manager["use-service-account-credentials"] === "true",
  "1.3.4": manager["service-account-private-key-file"],
  "1.3.5": manager["root-ca-file"],
  "1.3.6": !includes(manager["feature-gates"], "RotateKubeletServerCertificate=false"),
  "1.3.7": manager["bind-address"] === "127.0.0.1",
  "1.4.1": scheduler.profiling === "false",
  "1.4.2": scheduler["bind-address"] === "127.0.0.1",
});

const etcdChecks = (etcd) => ({
  2.1: etcd["cert-file"] && etcd["key-file"],
  2.2: etcd["client-cert-auth"] === "true",
  2.3: etcd["auto-tls"] !== "true",
  2.4: etcd["peer-cert-file"] && etcd["peer-key-file"],
  2.5: etcd["peer-client-cert-auth"] === "true",
  2.6: etcd["peer-auto-tls"] !== "true",
});

async function serverChecks(node) {
  const programs = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "etcd"];
  const [api, manager, scheduler, etcd] = await Promise.all(programs.map(node.flagsOf));
  return {
    ...fileChecks(node, "1.1", {
      ...Object.fromEntries(programs.map((program, index) => [2 * index + 1, manifest(program)])),
      13: ADMIN_FILES,
      15: `${KUBERNETES}/scheduler.conf`,
      17: `${KUBERNETES}/controller-manager.conf`,
    }),
    "1.1.11": node.isPrivate(etcd["data-dir"], "700"),
    "1.1.12": node.isOwnedBy(etcd["data-dir"], "etcd"),
    "1.1.19": node.isOwnedBy(lines(await node.shell(`find ${KUBERNETES}/pki`))),
    ...apiServerChecks(api),
    ...controllerChecks(manager, scheduler),
    ...etcdChecks(etcd),
  };
}

async function nodeChecks(node, user, name) {
  const { kubeletconfig } = JSON.parse(await user.kubectl("get", "--raw", `/api/v1/nodes/${name}/proxy/configz`));
  const { authentication, authorization, makeIPTablesUtilChains, rotateCertificates } = kubeletconfig;
  const proxy = parse((await user.get("configmap", "kube-proxy", "-n", "kube-system")).data["config.conf"]);
  const units = lines(await node.shell("systemctl cat kubelet | sed -n 's|^# /|/|p'"));
  return {
    ...fileChecks(node, "4.1", { 1: units, 5: `${KUBERNETES}/kubelet.conf`, 9: "/var/lib/kubelet/config.yaml" }),
    "4.2.1": authentication.anonymous.enabled === false,
    "4.2.2": authorization.mode !== "AlwaysAllow",
    "4.2.3": authentication.x509.clientCAFile,
    "4.2.6": makeIPTablesUtilChains,
    "4.2.10": rotateCertificates,
    "4.3.1": (proxy.metricsBindAddress || "127.0.0.1").startsWith("127.0.0.1"),
  };
}

/** For a node whose container has the Node's name. */
export async function cisResultOf(user, name, role) {
  const node = look(name);
  const checks = { ...(role === "server" && (await serverChecks(node))), ...(await nodeChecks(node, user, name)) };
  const failed = [];
  for (const [id, passes] of Object.entries(checks)) if (!(await passes)) failed.push(id);
  return {
    checks: Object.keys(checks).length,
    failed: failed.sort((a, b) => a.localeCompare(b, "en", { numeric: true })),
  };
}
