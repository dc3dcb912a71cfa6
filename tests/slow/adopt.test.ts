import { rmSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import byHand from "../support/by-hand.ts";
import { awaitPhase, etcdVoters, eventually, timeToWrite } from "../support/cluster.ts";
import { BUNDLE, cutOff, HOSTS, LATEST, listOf, NET, on, operatorOf } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";

const ALL = ["host1", "host2", "host3"];

const filesOn = (host) =>
  on(
    host,
    "find /etc /opt /usr/local /var/lib/kubelet/*.* /var/lib/kubelet/pki -type f -not -path '/etc/quorate/*' | sort | xargs sha256sum",
  );

describeWith([...CLUSTERS, ...HOSTS], "one server that plain kubeadm init has made, with no endpoint", () => {
  const { user, file } = operatorOf(3);
  const three = () => file({ servers: listOf(...ALL), network: { cni: "ptp" } });

  beforeAll(async () => {
    await docker("cp", BUNDLE, "host1:/var/bundle.tar");
    await docker("exec", "host1", "bash", "-c", byHand, "by-hand", LATEST);
  });

  test("is not adopted under another node's name, or as an agent", async () => {
    const renamed = file({ servers: [{ name: "cp1", machine: { host: "host1" } }] });
    expect(await user.try(["adopt", "-f", renamed])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("`name: host1`"),
    });
    expect(await user.try(["adopt", "-f", file({ servers: listOf("host2"), agents: listOf("host1") })])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("List it under `servers`"),
    });
    await on("host1", "test ! -e /etc/quorate");
  });

  test("is adopted as it is, with word of how it differs from the file", async () => {
    const [files, processes] = [await filesOn("host1"), await on("host1", "pgrep 'kube|etcd'")];
    const { findings } = await user.json("adopt", "-f", three(), "--dry-run");
    expect(findings.join("\n")).toMatch(/host2 is not in the cluster.*no stable endpoint/s);
    await user.quorate("adopt", "-f", three());

    expect([await filesOn("host1"), await on("host1", "pgrep 'kube|etcd'")]).toEqual([files, processes]);
    await on("host2", "test ! -e /etc/quorate");
    expect(await user.json("status", "prod")).toMatchObject({ phase: "Ready", endpoint: `https://${NET}.11:6443` });
    expect(await user.json("spec", "prod")).toMatchObject({
      network: { podCIDR: "10.32.0.0/16" },
      api: { sans: ["old.example.test"] },
    });
    await user.kubectl("get", "configmap", "precious");
  });

  test("is refused a roll while it is not healthy", async () => {
    await on("host1", "systemctl stop kubelet");
    await awaitPhase(user, "prod", "Degraded");
    const refused = await user.try(["certs", "renew", "prod", "--yes"]);
    await on("host1", "systemctl start kubelet");
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("is not healthy") });
    await awaitPhase(user, "prod", "Ready");
  });

  test("gets an endpoint, grows to three, and keeps its own settings", async () => {
    await user.quorate("apply", "-f", three(), "--yes");
    expect(await etcdVoters("host1")).toEqual(ALL);
    expect(await user.json("status", "prod")).toMatchObject({
      phase: "Ready",
      faultTolerance: 1,
      notes: [expect.stringContaining("`quorate secure prod`")],
    });
    for (const host of ALL) {
      const kept = await on(
        host,
        "cat /etc/kubernetes/manifests/{kube-apiserver,etcd,kube-scheduler}.yaml /var/lib/kubelet/config.yaml",
      );
      expect(kept).toMatch(/--event-ttl=2h.*--initial-cluster-state=existing.*--v=3.*maxPods: 77/s);
    }
  });

  test("then survives the loss of the first", async () => {
    const heal = await cutOff("host1");
    try {
      expect(await timeToWrite(user, "without-host1")).toBeLessThan(15_000);
      await user.kubectl("get", "configmap", "precious");
      await on("host3", "kubectl --kubeconfig /etc/kubernetes/admin.conf create configmap from-host3");
    } finally {
      await heal();
    }
    await eventually(async () => expect((await user.json("status", "prod")).phase).toBe("Ready"));
  });

  test("is adopted again once QUORATE_HOME is deleted, and is wiped only when that is asked for", async () => {
    const { id } = await user.json("status", "prod");
    await user.quorate("daemon", "stop");
    rmSync(user.home, { recursive: true });
    await user.quorate("adopt", "-f", three());
    expect(await user.json("status", "prod")).toMatchObject({ id, phase: "Ready" });
    expect((await user.json("apply", "-f", three())).operation.steps).toBe(0);

    expect(await user.try(["delete", "prod", "--yes"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--wipe"),
    });
    await user.quorate("delete", "prod", "--yes", "--wipe");
    for (const host of ALL)
      await on(host, "test ! -e /etc/quorate -a ! -e /var/lib/etcd/member; ! pgrep 'etcd|kube-api|haproxy'");
    await on("host1", "kubeadm version; systemctl is-active containerd");
  });
});
