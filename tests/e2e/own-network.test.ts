import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { ETCD_CURL } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-own";
const ENCRYPTION = "/etc/kubernetes/pki/encryption.yaml";

/** Installs its configuration as Flannel or Calico would, from a DaemonSet on the host's network. */
function podNetwork() {
  const config = {
    cniVersion: "1.0.0",
    name: "own",
    plugins: [{ type: "ptp", ipam: { type: "host-local", subnet: "10.244.0.0/24", routes: [{ dst: "0.0.0.0/0" }] } }],
  };
  const command = ["sh", "-c", `echo '${JSON.stringify(config)}' >/cni/10-own.conflist; sleep 3600`];
  const spec = {
    hostNetwork: true,
    tolerations: [{ operator: "Exists" }],
    volumes: [{ name: "cni", hostPath: { path: "/etc/cni/net.d", type: "DirectoryOrCreate" } }],
    containers: [
      {
        name: "install",
        image: "docker.io/library/busybox:stable",
        command,
        volumeMounts: [{ name: "cni", mountPath: "/cni" }],
      },
    ],
  };
  const labels = { app: "network" };
  return {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { name: "network" },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

describeWith(CLUSTERS, "a cluster with the user's own pod network and encryption", () => {
  const user = userForSuite();
  const secret = randomBytes(32).toString("base64");
  const spec = {
    name: NAME,
    network: { cni: "none" },
    files: [{ source: "encryption.yaml", path: ENCRYPTION, on: "servers" }],
    kubeadm: {
      clusterConfiguration: { apiServer: { extraArgs: [{ name: "encryption-provider-config", value: ENCRYPTION }] } },
    },
  };

  test("awaits its network, and is Ready once a manifest brings one", async () => {
    const resources = [{ resources: ["secrets"], providers: [{ aescbc: { keys: [{ name: "first", secret }] } }] }];
    user.write("encryption.yaml", {
      apiVersion: "apiserver.config.k8s.io/v1",
      kind: "EncryptionConfiguration",
      resources,
    });
    expect((await user.json("apply", "-f", user.write("cluster.yaml", spec))).cluster.phase).toBe("AwaitingNetwork");
    const manifests = [user.write("network.yaml", podNetwork())];
    expect((await user.json("apply", "-f", user.write("cluster.yaml", { ...spec, manifests }))).cluster.phase).toBe(
      "Ready",
    );
  });

  test("encrypts Secrets with a key that is in no record, log or event", async () => {
    await user.kubectl("create", "secret", "generic", "mine", "--from-literal=a=b");
    const query = JSON.stringify({ key: btoa("/registry/secrets/default/mine") });
    const { kvs } = JSON.parse(
      await docker("exec", `${NAME}-server-1`, ...ETCD_CURL, "-d", query, "https://127.0.0.1:2379/v3/kv/range"),
    );
    expect(atob(kvs[0].value)).toMatch(/^k8s:enc:aescbc:v1:first:/);
    const holders = [...user.homeFiles()].filter(([, content]) => content.includes(secret));
    expect(holders.filter(([path]) => !path.startsWith(`${user.home}/applied/`))).toEqual([]);
  });
});
