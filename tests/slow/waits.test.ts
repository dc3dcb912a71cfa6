import { beforeAll, expect, test } from "vitest";
import byHand from "../support/by-hand.ts";
import { awaitEvent, awaitPhase } from "../support/cluster.ts";
import { BUNDLE, EARLIER, HOSTS, LATEST, listOf, on, operatorOf } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-waits";
const [SERVER, AGENT] = [`${NAME}-server-1`, `${NAME}-agent-1`];
const UPGRADE = ["upgrade", NAME, "--kubernetes-version", LATEST, "--bundle", BUNDLE, "--yes"];
const MANIFESTS = "/etc/kubernetes/manifests";
const KUBELET = "/var/lib/kubelet";
const image = "docker.io/library/busybox:stable";
const driver = { image: `quorate-lab/node:${EARLIER}` };
const tolerations = [{ operator: "Exists" }];

const apply = (user, ...items) =>
  user.kubectl("apply", "-f", user.write("items.yaml", { apiVersion: "v1", kind: "List", items }));

const argumentsOf = (host, program) => on(host, `tr '\\0' ' ' </proc/$(pgrep -o -x ${program})/cmdline`);

/** It notes in /var/database that its hook has run, and that it has ended in good order. */
async function runDatabase(user, nodeName, seconds) {
  const end = `sleep ${seconds}; echo ended >>/data/log; exit`;
  const container = {
    name: "database",
    image,
    command: ["sh", "-c", `trap '${end}' TERM; while :; do sleep 1; done`],
    lifecycle: { preStop: { exec: { command: ["sh", "-c", "echo 'the hook' >>/data/log"] } } },
    volumeMounts: [{ name: "data", mountPath: "/data" }],
  };
  const volumes = [{ name: "data", hostPath: { path: "/var/database", type: "DirectoryOrCreate" } }];
  const spec = { nodeName, terminationGracePeriodSeconds: 600, containers: [container], volumes };
  await apply(user, { apiVersion: "v1", kind: "Pod", metadata: { name: "database" }, spec });
  await user.kubectl("wait", "--for=condition=Ready", "pod/database", "--timeout=90s");
}

async function cordons(user) {
  const { items } = await user.get("nodes");
  return items.flatMap(({ spec }) => spec.taints ?? []).filter(({ key }) => key.startsWith("quorate/"));
}

describeWith([...CLUSTERS, "the lab"], "a server with an agent that takes no CoreDNS", () => {
  const user = userForSuite();
  const spec = { name: NAME, driver, agents: [{ taints: ["dedicated=database:NoSchedule"] }] };
  const operator = async () => (await user.get("pods", "-l", "app=operator")).items.map(({ metadata }) => metadata.uid);

  beforeAll(async () => {
    await user.quorate("create", "-f", user.write("cluster.yaml", spec));
    const [labels, metadata] = [{ app: "operator" }, { name: "operator" }];
    const pod = {
      tolerations,
      nodeSelector: { "kubernetes.io/hostname": SERVER },
      terminationGracePeriodSeconds: 1,
      containers: [{ name: "operator", image, command: ["sleep", "9999"] }],
    };
    const deployment = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } };
    await apply(user, { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: deployment });
  });

  test("keeps edits by hand through a renewal", async () => {
    await on(AGENT, `sed -i 's/ARGS="/&--node-labels=rack=7 /' ${KUBELET}/kubeadm-flags.env`);
    await on(SERVER, `echo 'maxPods: 77' >>${KUBELET}/config.yaml`);
    await on(SERVER, `sed 's/^    - kube-scheduler$/&\\n    - --v=3/' ${MANIFESTS}/kube-scheduler.yaml >/root/edited`);
    await on(SERVER, `mv /root/edited ${MANIFESTS}/kube-scheduler.yaml`);
    await user.quorate("certs", "renew", NAME, "--yes");
    expect(await argumentsOf(SERVER, "kube-scheduler")).toContain("--v=3");
    expect(await argumentsOf(AGENT, "kubelet")).toContain("--node-labels=rack=7");
    expect((await user.get("node", SERVER)).status.capacity.pods).toBe("77");
  });

  test("names them among the losses of a restore", async () => {
    const { snapshot } = await user.json("snapshot", "save", NAME);
    const { loss } = await user.json("snapshot", "restore", NAME, snapshot.id, "--dry-run");
    expect(loss).toContain(`on ${SERVER} lose what was edited by hand`);
  });

  test("is not upgraded over them, and nothing restarts", async () => {
    const before = await on(SERVER, "pgrep 'kube|etcd'");
    const { status, stderr } = await user.try(UPGRADE);
    expect(stderr).toMatch(/kube-scheduler\.yaml on .*--v=3 was added.*kubeadm\.clusterConfiguration\.scheduler/s);
    expect(await on(SERVER, "pgrep 'kube|etcd'")).toBe(before);
    expect(await user.json("status", NAME)).toMatchObject({ kubernetesVersion: EARLIER, notes: [] });
    expect(status).toBe(2);
  });

  test("is upgraded once the file has them, with DNS, and past a pod that tolerates every taint", async () => {
    const kubeadm = {
      clusterConfiguration: { scheduler: { extraArgs: [{ name: "v", value: "3" }] } },
      kubeletConfiguration: { maxPods: 77 },
    };
    const [before] = await operator();
    const file = user.write("later.yaml", { ...spec, kubeadm, kubernetes: { version: LATEST, bundle: BUNDLE } });
    await user.quorate("apply", "-f", file, "--yes", "--timeout", "4m");
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", kubernetesVersion: LATEST });
    expect(await operator()).not.toContain(before);
    expect(await argumentsOf(AGENT, "kubelet")).toContain("--node-labels=rack=7");
    expect(await cordons(user)).toEqual([]);
  });

  test("is not restarted against a disruption budget, and takes pods again after a cancel", async () => {
    await user.kubectl("rollout", "status", "deployment/operator", "--timeout=60s");
    await user.kubectl("create", "pdb", "operator", "--selector=app=operator", "--min-available=1");
    const before = await operator();
    const { operation } = await user.json("restart", NAME, "--yes", "--detach");
    await awaitEvent(
      user,
      NAME,
      (event) => event.operation === operation.id && /disruption budget/.test(event.message),
    );
    expect(await cordons(user)).toHaveLength(1);
    await user.quorate("cancel", NAME);
    expect([await cordons(user), await operator()]).toEqual([[], before]);
    await user.kubectl("delete", "pdb", "operator");
  });

  test("gives a pod its time to end in a restart", async () => {
    await runDatabase(user, AGENT, 5);
    const [before] = await operator();
    await user.quorate("restart", NAME, "--yes");
    expect((await on(AGENT, "cat /var/database/log")).trim()).toBe("the hook\nended");
    expect(await operator()).not.toContain(before);
    expect(await cordons(user)).toEqual([]);
  });
});

describeWith([...CLUSTERS, "the lab"], "one server on slow settings", () => {
  const user = userForSuite();
  const system = (...args) => user.kubectl("-n", "kube-system", ...args);

  beforeAll(() => user.quorate("create", "-f", user.write("cluster.yaml", { name: NAME, driver, patience: 2 })));

  test("starts with short and plain lines", async () => {
    await user.quorate("stop", NAME);
    await user.quorate("start", NAME);
    const { events } = await user.json("events", NAME);
    expect(events.filter(({ message }) => message.length > 400 || /\w\{\w+:/.test(message))).toEqual([]);
  });

  test("is upgraded without kube-proxy, which stays away", async () => {
    await system("delete", "daemonset", "kube-proxy");
    await user.quorate(...UPGRADE, "--timeout", "3m");
    expect(await system("get", "daemonsets", "-o", "name")).toBe("");
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", kubernetesVersion: LATEST });
  });

  test("takes back a bad setting while CoreDNS is broken too", async () => {
    await system("set", "image", "deployment/coredns", "coredns=localhost:1/no-such-image");
    await system("delete", "replicasets", "-l", "k8s-app=kube-dns");
    await awaitPhase(user, NAME, "Degraded");
    const kubeadm = { kubeletConfiguration: { cpuManagerPolicy: "no-such-policy" } };
    const kubernetes = { version: LATEST, bundle: BUNDLE };
    const file = user.write("bad.yaml", { name: NAME, driver, patience: 2, kubernetes, kubeadm });
    const { stderr } = await user.try(["apply", "-f", file, "--yes"]);
    expect(stderr).toMatch(/no-such-policy.*The change was undone on/s);
  });

  test("names the webhook behind which a renewal times out", async () => {
    const webhook = {
      name: "away.example.test",
      clientConfig: { url: "https://127.0.0.1:1/" },
      rules: [{ operations: ["CREATE", "UPDATE"], apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"] }],
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
    };
    const kind = "ValidatingWebhookConfiguration";
    await apply(user, {
      apiVersion: "admissionregistration.k8s.io/v1",
      kind,
      metadata: { name: "away" },
      webhooks: [webhook],
    });
    const { status, stderr } = await user.try(["certs", "renew", NAME, "--yes", "--timeout", "60s"]);
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/Error: .*failed calling webhook "away\.example\.test"/s),
    ]);
  });
});

describeWith([...CLUSTERS, ...HOSTS], "a host that was built by hand", () => {
  const { user, file } = operatorOf(1);
  const scheduler = `${MANIFESTS}/kube-scheduler.yaml`;

  beforeAll(async () => {
    await docker("cp", BUNDLE, "host1:/var/bundle.tar");
    await docker("exec", "host1", "bash", "-c", byHand, "by-hand", LATEST);
    const sidecar = `  - {name: sidecar, image: "${image}", imagePullPolicy: Never, command: [sleep, "9999"]}`;
    await on(
      "host1",
      `sed 's|^  hostNetwork: true|${sidecar}\\n&|' ${scheduler} >/root/edited; mv /root/edited ${scheduler}`,
    );
    await on("host1", `sed -i 's/ARGS="/&--provider-id=metal:host1 /' ${KUBELET}/kubeadm-flags.env`);
    await user.quorate("adopt", "-f", file({ servers: listOf("host1") }));
  });

  test("keeps its kubelet's flags and its sidecar through its first roll", async () => {
    await user.quorate("certs", "renew", "prod", "--yes");
    expect(await argumentsOf("host1", "kubelet")).toContain("--provider-id=metal:host1");
    expect(await on("host1", `cat ${scheduler}`)).toMatch(/--v=3.*name: sidecar/s);
    expect(await argumentsOf("host1", "etcd")).toContain("--initial-cluster-state=existing");
  });

  test("gives a pod over 30 s to end in a stop, and starts although CoreDNS cannot", async () => {
    await runDatabase(user, "host1", 33);
    await user.kubectl("-n", "kube-system", "set", "image", "deployment/coredns", "coredns=localhost:1/no-such-image");
    await user.quorate("stop", "prod", "--yes");
    expect((await on("host1", "cat /var/database/log")).trim()).toBe("the hook\nended");
    await user.quorate("start", "prod", "--timeout", "90s");
    await user.kubectl("get", "pod", "database");
  });
});
