import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { ECHO, helm, networkChart, withOwnHelm, writeChart } from "../support/charts.ts";
import { ETCD_CURL, eventually } from "../support/cluster.ts";
import { loadFile } from "../support/images.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-own";
const SERVER = `${NAME}-server-1`;
const ENCRYPTION = "/etc/kubernetes/pki/encryption.yaml";

describeWith([...CLUSTERS, "helm"], "a cluster with the user's own pod network and encryption", () => {
  const user = withOwnHelm(userForSuite());
  const secret = randomBytes(32).toString("base64");
  const spec = {
    name: NAME,
    network: { cni: "none" },
    files: [{ source: "encryption.yaml", path: ENCRYPTION, on: "servers" }],
    kubeadm: {
      clusterConfiguration: { apiServer: { extraArgs: [{ name: "encryption-provider-config", value: ENCRYPTION }] } },
    },
  };

  test("awaits its network, and is Ready once a chart brings one", async () => {
    const resources = [{ resources: ["secrets"], providers: [{ aescbc: { keys: [{ name: "first", secret }] } }] }];
    user.write("encryption.yaml", {
      apiVersion: "apiserver.config.k8s.io/v1",
      kind: "EncryptionConfiguration",
      resources,
    });
    expect((await user.json("apply", "-f", user.write("cluster.yaml", spec))).cluster.phase).toBe("AwaitingNetwork");
    const charts = [
      networkChart(user),
      { name: "web", chart: writeChart(user, "web", ECHO), namespace: "web", values: { from: "the file" } },
    ];
    const { cluster } = await user.json("apply", "-f", user.write("cluster.yaml", { ...spec, charts }));
    expect(cluster.phase).toBe("Ready");
  });

  test("has ordinary releases, and plans only for the chart that has been edited", async () => {
    expect(JSON.parse(await helm(user, "get", "values", "web", "-n", "web", "-o=json"))).toEqual({ from: "the file" });
    user.write("charts/web/values.yaml", { edited: true });
    expect(await user.json("apply", NAME, "--dry-run")).toMatchObject({
      changes: [{ path: "charts[web].files[values.yaml]" }],
      steps: [{ title: "upgrade the chart web" }],
    });
  });

  test("encrypts Secrets with a key that is in no record, log or event", async () => {
    await user.kubectl("create", "secret", "generic", "mine", "--from-literal=a=b");
    const query = JSON.stringify({ key: btoa("/registry/secrets/default/mine") });
    const { kvs } = JSON.parse(
      await docker("exec", SERVER, ...ETCD_CURL, "-d", query, "https://127.0.0.1:2379/v3/kv/range"),
    );
    expect(atob(kvs[0].value)).toMatch(/^k8s:enc:aescbc:v1:first:/);
    const holders = [...user.homeFiles()].filter(([, content]) => content.includes(secret));
    expect(holders.filter(([path]) => !path.startsWith(`${user.home}/applied/`))).toEqual([]);
  });

  test("resolves names on the node and in pods when resolv.conf has moved and Docker's rules have not, as with nftables", async () => {
    const moved = "[[ -f /etc/resolv.conf.original ]] || echo nameserver 127.0.0.11 >/etc/resolv.conf.original";
    await docker("exec", SERVER, "bash", "-c", `${moved}; systemctl start redirect-dns`);
    const name = `${NAME}-balancer.`;
    const [address] = (await docker("exec", SERVER, "getent", "-s", "dns", "hosts", name)).split(" ");
    expect(address).toMatch(/\.2$/);
    const cluster = ["nslookup", "-type=a", name, "10.96.0.10"];
    await eventually(async () =>
      expect(await user.kubectl("exec", "daemonset/network", "--", ...cluster)).toContain(address),
    );
  });

  test("loads an image into a node whose snapshotter is not overlayfs", async () => {
    // containerd has this snapshotter too, so it need not restart for `ctr` to use it.
    await docker("exec", SERVER, "sed", "-i", '1i snapshotter = "native"', "/etc/containerd/config.toml");
    await loadFile(user, NAME, "test-native:dev", "a file");
    const unpacked = await docker("exec", SERVER, "ctr", "-n", "k8s.io", "snapshots", "--snapshotter=native", "list");
    expect(unpacked).toMatch(/Committed/);
  });
});
