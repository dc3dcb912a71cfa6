// What each of the product's commands does to a machine. They are known by their scripts.

import startBalancer from "../../../packages/core/src/endpoint/start-balancer.sh";
import earlier from "../../../packages/core/src/kubeadm/backup-files.sh";
import harden from "../../../packages/core/src/kubeadm/harden.sh";
import initialiseEtcd from "../../../packages/core/src/kubeadm/initialise-etcd.sh";
import prepare from "../../../packages/core/src/kubeadm/prepare.sh";
import releaseManifests from "../../../packages/core/src/kubeadm/release-manifests.sh";
import retire from "../../../packages/core/src/kubeadm/retire.sh";
import rewrite from "../../../packages/core/src/kubeadm/rewrite.sh";
import startEtcd from "../../../packages/core/src/kubeadm/start-etcd.sh";
import startKubelet from "../../../packages/core/src/kubeadm/start-kubelet.sh";
import binaries from "../../../packages/core/src/node/binaries.sh";
import halt from "../../../packages/core/src/node/halt.sh";
import listPods from "../../../packages/core/src/node/list-pods.sh";
import remember from "../../../packages/core/src/node/remember.sh";
import runAtBoot from "../../../packages/core/src/node/run-at-boot.sh";
import wake from "../../../packages/core/src/node/start-services.sh";
import rest from "../../../packages/core/src/node/stop-services.sh";
import uninstall from "../../../packages/core/src/node/uninstall.sh";
import awaitPort from "../../../packages/core/src/session/await-port.sh";
import change from "../../../packages/core/src/session/change.sh";
import facts from "../../../packages/core/src/session/facts.sh";
import logs from "../../../packages/core/src/session/logs.sh";
import { KUBERNETES } from "./kube.ts";
import { REBUILD_SCRIPTS } from "./rebuild.ts";

const CONTROL_PLANE = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"];

const failed = (stderr) => ({ exitCode: 1, stderr });
const nothing = () => undefined;

const flagIn = (config, name) => config.match(new RegExp(`"name":"${name}","value":"([^"]*)"`))?.[1];

function writeEtcdManifest(host, [path], input) {
  const config = path === "/dev/stdin" ? input : host.disk.files.get(path);
  if (!config) return failed(`${path}: no such file`);
  const peers = flagIn(config, "initial-cluster")?.match(/https:[^,]+/g);
  host.writeEtcdManifest({ config, existing: flagIn(config, "initial-cluster-state") === "existing", peers });
}

function listens(host, component) {
  if (component === "etcd") return host.runsEtcd;
  if (component === "kubelet") return host.kubeletSince !== undefined;
  return component === "kube-apiserver" ? host.runsApi : host.disk.manifests.has(component);
}

const EARLIER = {
  keep({ disk }) {
    disk.earlier = { files: new Map(disk.files), manifests: new Map(disk.manifests), marks: { ...disk.marks } };
  },
  opened: nothing,
  restore(host) {
    const { disk } = host;
    if (!disk.marks.rolling) return;
    const { files, manifests, marks } = disk.earlier;
    Object.assign(disk, { files, manifests });
    disk.marks.files = marks.files;
    if (marks.binaries) disk.marks.binaries = marks.binaries;
    else delete disk.marks.binaries;
    host.halted = false;
    delete disk.marks.rolling;
  },
  drop({ disk }, marks) {
    for (let index = 0; index < marks.length; index += 2) disk.marks[marks[index]] = marks[index + 1];
    delete disk.marks.rolling;
  },
};

const SCRIPTS = [
  [
    facts,
    ({ disk }, [, , , , ...files]) => {
      const fields = Object.entries({ ...disk.marks, "etcd-logs": disk.member ? 1 : 0 });
      for (const path of disk.marks.joined && disk.marks.files ? files : [])
        if (!disk.files.has(path)) fields.push(["drift", "files", `${path} is gone`]);
      return { stdout: fields.map((field) => field.join(" ")).join("\n") };
    },
  ],
  [logs, nothing],
  [
    awaitPort,
    (host, [, component]) =>
      listens(host, component) ? undefined : { exitCode: 1, stdout: `${component === "etcd" ? host.etcdRestarts : 0}` },
  ],
  [initialiseEtcd, (host) => (host.disk.member ? undefined : host.site.initialise(host))],
  [startEtcd, (host, command) => (host.disk.manifests.has("etcd") ? undefined : run(host, command))],
  [
    prepare,
    ({ disk }, [config, , role]) => {
      if (!disk.files.has(config)) return failed(`${config}: no such file`);
      if (role === "server") disk.staged = new Set(CONTROL_PLANE);
    },
  ],
  [
    startKubelet,
    (host, [config]) => {
      const { disk } = host;
      if (!disk.files.has(config)) return failed(`${config}: no such file`);
      host.halted = false;
      // Without its certificates it runs, and is of no use.
      disk.kubelet = disk.marks.certificates !== undefined;
    },
  ],
  [
    releaseManifests,
    ({ disk }, components) => {
      for (const component of components) if (disk.staged.delete(component)) disk.manifests.set(component, {});
    },
  ],
  [
    retire,
    ({ disk }) => {
      for (const component of CONTROL_PLANE) disk.manifests.delete(component);
    },
  ],
  [halt, (host) => host.halt()],
  [
    rest,
    (host) => {
      host.halt();
      host.disk.marks.dormant = "kubelet";
    },
  ],
  [
    wake,
    (host) => {
      host.halted = false;
      delete host.disk.marks.dormant;
    },
  ],
  [listPods, nothing],
  [earlier, (host, [action, ...marks]) => EARLIER[action](host, marks)],
  [
    rewrite,
    (host, [config]) => {
      host.halted = false;
      return host.disk.manifests.has("etcd") ? writeEtcdManifest(host, [config]) : undefined;
    },
  ],
  [harden, nothing],
  [remember, nothing],
  [binaries, nothing],
  [runAtBoot, nothing],
  [startBalancer, nothing],
  [uninstall, (host) => host.wipe()],
  ...REBUILD_SCRIPTS,
];

const PROGRAMS = Object.entries({
  true: nothing,
  write(host, [files, ...next]) {
    for (const { path, content } of files) host.disk.files.set(path, `${content}`);
    return next.length > 0 ? run(host, next) : undefined;
  },
  "kubeadm init phase etcd local --config": writeEtcdManifest,
  "kubeadm version": () => ({ stdout: KUBERNETES }),
  rm: nothing,
  "systemctl restart kubelet"(host) {
    Object.assign(host, { kubeletSince: undefined, halted: false });
  },
  "systemctl start --no-block containerd kubelet"(host) {
    host.halted = false;
    host.review();
  },
  "systemctl --quiet disable --now kubelet"({ disk }) {
    disk.kubelet = false;
  },
}).map(([line, act]) => ({ words: line.split(" "), act }));

function run(host, argv, input) {
  // A script may follow a library of functions.
  const [, act] = (argv[0] === "bash" && SCRIPTS.find(([script]) => argv[2].endsWith(script))) || [];
  if (act) return act(host, argv.slice(4), input);
  const program = PROGRAMS.find(({ words }) => words.every((word, index) => argv[index] === word));
  if (!program) throw new Error(`tests/simulation/model/commands.ts does not know ${argv.join(" ")}`);
  return program.act(host, argv.slice(program.words.length), input);
}

/** It holds the machine's lock. */
export const isChange = (argv) => argv[2] === change;

const runs = (argv, script) => isChange(argv) && argv[6] === "bash" && argv[8].endsWith(script);
export const uninstalls = (argv) => runs(argv, uninstall);
export const halts = (argv) => runs(argv, halt) || runs(argv, rest);

export const filesIn = (argv) => (isChange(argv) && argv[6] === "write" ? argv[7] : []);

/** Gives `exitCode`, `stdout` and `stderr`, where they are not 0 and empty. */
export function execute(host, argv, input) {
  if (!isChange(argv)) return run(host, argv, input);
  const [mark, value, ...command] = argv.slice(4);
  if (host.disk.marks[mark] === value) return undefined;
  const result = run(host, command, input);
  if (mark && !result?.exitCode) host.disk.marks[mark] = value;
  host.review();
  host.site.clock.stir();
  return result;
}
