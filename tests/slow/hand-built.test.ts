import { beforeAll, expect, test } from "vitest";
import byHand from "../support/by-hand.ts";
import { cisResultOf } from "../support/cis.ts";
import { askEtcd, awaitPhase } from "../support/cluster.ts";
import { BUNDLE, HOSTS, LATEST, listOf, NET, on, operatorOf } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { expectReadable, plantSecret } from "../support/secrets.ts";

const ALL = ["host1", "host2"];
const [PROGRAMS_ONLY = ""] = byHand.split("cat >/root/kubeadm.yaml");

/** The API server has this folder mounted. */
const OWN = "/etc/kubernetes/pki";
const OWN_FILES = {
  "encryption-provider-config": {
    apiVersion: "apiserver.config.k8s.io/v1",
    kind: "EncryptionConfiguration",
    resources: [
      { resources: ["secrets"], providers: [{ aescbc: { keys: [{ name: "own", secret: btoa("k".repeat(32)) }] } }] },
    ],
  },
  "audit-policy-file": {
    apiVersion: "audit.k8s.io/v1",
    kind: "Policy",
    rules: [{ level: "Metadata", verbs: ["delete"] }],
  },
};
const OWN_FLAGS = Object.keys(OWN_FILES).map((name) => `{name: ${name}, value: ${OWN}/${name}}, `);

describeWith([...CLUSTERS, ...HOSTS], "a server and an agent that were built by hand, with static pod routes", () => {
  const { user, file } = operatorOf(2);
  const cluster = () => file({ servers: listOf("host1"), agents: listOf("host2") });
  const networks = () => Promise.all(ALL.map((host) => on(host, "ls /etc/cni/net.d; ip route show proto 177")));

  beforeAll(async () => {
    for (const host of ALL) await docker("cp", BUNDLE, `${host}:/var/bundle.tar`);
    for (const [name, content] of Object.entries(OWN_FILES))
      await on("host1", `mkdir -p ${OWN}; echo '${JSON.stringify(content)}' >${OWN}/${name}`);
    const withOwnFlags = byHand.replace("extraArgs: [", `$&${OWN_FLAGS.join("")}{name: audit-log-path, value: "-"}, `);
    await Promise.all([
      docker("exec", "host1", "bash", "-c", withOwnFlags, "by-hand", LATEST),
      on("host2", PROGRAMS_ONLY.replace("10.32.0.0/24", "10.32.1.0/24")),
    ]);
    const join = await on(
      "host1",
      `ip route add 10.32.1.0/24 via ${NET}.12; kubeadm token create --print-join-command`,
    );
    await on("host2", `ip route add 10.32.0.0/24 via ${NET}.11; ${join} --skip-phases preflight`);
  });

  test("is advised to be adopted, and keeps its pod network", async () => {
    const { stderr } = await user.try(["apply", "-f", cluster()]);
    expect(stderr).toMatch(/host1, host2 run a cluster that kubeadm has made.*`quorate adopt -f FILE`/s);
    await user.quorate("adopt", "-f", cluster());
    expect((await user.json("spec", "prod")).network.cni).toBe("none");
    await awaitPhase(user, "prod", "Ready");
  });

  test("is refused a replacement that could not join, before anything is changed", async () => {
    await on("host2", "mv /usr/bin/kubelet /usr/bin/kept");
    const { status, stderr } = await user.try(["repair", "prod", "--replace", "host2", "--yes"]);
    await on("host2", "mv /usr/bin/kept /usr/bin/kubelet; test -f /etc/kubernetes/kubelet.conf");
    expect([status === 0, stderr]).toEqual([false, expect.stringContaining("`kubelet --version` fails")]);
    expect((await user.get("node", "host2")).spec.unschedulable).toBeUndefined();
  });

  test("has a host with a broken kubelet join again, with its own programs", async () => {
    const { uid } = (await user.get("node", "host2")).metadata;
    await on("host2", `sed -i 's/ARGS="/&--provider-id=metal:host2 /' /var/lib/kubelet/kubeadm-flags.env`);
    await on("host2", "echo broken >/var/lib/kubelet/config.yaml; systemctl restart kubelet");
    await user.quorate("repair", "prod", "--replace", "host2", "--yes", "--timeout", "2m");
    expect((await user.get("node", "host2")).metadata.uid).not.toBe(uid);
    expect(await on("host2", "pgrep -a -x kubelet")).toContain("--provider-id=metal:host2");
    await awaitPhase(user, "prod", "Ready");
    await on("host2", "test ! -e /usr/local/bin/kubelet -a ! -e /etc/quorate/ledger");
    expect(await networks()).toEqual(["20-own.conflist", "20-own.conflist"]);
  });

  test("gets the safe defaults that it lacks, and keeps its own encryption and audit settings", async () => {
    const secret = await plantSecret(user, "password");
    const notes = async () => (await user.json("status", "prod")).notes;
    expect(await notes()).toContainEqual(expect.stringContaining("it lacks verified kubelets, the CIS"));
    await user.quorate("secure", "prod", "--yes");

    await expectReadable(user, secret);
    const { kvs } = await askEtcd("host1", "kv/range", { key: btoa("/registry/secrets/default/password") });
    expect(atob(kvs[0].value)).toMatch(/^k8s:enc:aescbc:v1:own:/);
    expect((await on("host1", "pgrep -a -x kube-apiserver")).match(/--audit\S+/g).sort()).toEqual([
      "--audit-log-path=-",
      `--audit-policy-file=${OWN}/audit-policy-file`,
    ]);
    expect(await cisResultOf(user, "host2", "agent")).toEqual({ checks: 12, failed: [] });
    expect(await notes()).toEqual([expect.stringContaining(`list ${OWN}/encryption-provider-config under \`files\``)]);
  });

  test("is wiped of its rules too, and keeps its programs", async () => {
    await user.quorate("delete", "prod", "--yes", "--wipe");
    for (const host of ALL)
      expect(await on(host, "test ! -e /etc/quorate -a -x /usr/bin/kubelet; getent passwd; iptables-save")).not.toMatch(
        /KUBE|quorate|etcd/i,
      );
  });
});
