// What depends on etcd's version, which LAB_KUBERNETES chooses. Both clusters refuse anonymous requests.
import { afterAll, beforeAll, expect, test } from "vitest";
import { askEtcd, etcdVoters, eventually, serversOf } from "../support/cluster.ts";
import { startEtcdRegistry } from "../support/etcd-registry.ts";
import { HOSTS, holderOfVip, listOf, NET, on, operatorOf, VIP } from "../support/hosts.ts";
import { CLUSTERS, describeWith, ETCD } from "../support/needs.ts";
import { run } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NO_ANONYMOUS = { extraArgs: [{ name: "anonymous-auth", value: "false" }] };

const etcdVersion = async () => (await run(ETCD, ["--version"])).match(/etcd Version: (\S+)/)[1];

/** The HTTP status of a request without credentials, which is 000 if nothing answers. */
const statusOf = (from, url) => on(from, `curl -skm 3 -o /dev/null -w '%{http_code}' ${url} || true`);

const endpointOn = (server) => on(server, "grep -o 'https://[0-9.:]*' /etc/kubernetes/admin.conf");

async function succeeds(user, ...args) {
  const { status, stdout, stderr } = await user.try(args);
  expect(status, stdout + stderr).toBe(0);
  expect(stdout + stderr).not.toContain("would fail");
}

function survivesDisasters(user, name, servers, file) {
  async function expectWhole(...configMaps) {
    expect(await user.json("status", name)).toMatchObject({ phase: "Ready", faultTolerance: 1, problems: [] });
    expect(await etcdVoters(servers[0])).toEqual(servers);
    for (const server of servers)
      expect((await askEtcd(server, "maintenance/status")).version).toBe(await etcdVersion());
    const { items } = await user.get("configmaps");
    expect(items.map(({ metadata }) => metadata.name)).toEqual(["kube-root-ca.crt", ...configMaps].sort());
  }

  test("refuses anonymous requests, and passes the kubelet's probes", async () => {
    const endpoint = await endpointOn(servers[0]);
    expect(await statusOf(servers[0], `${endpoint}/readyz`)).toBe("401");
    await eventually(async () => {
      const { items } = await user.get("pods", "-n", "kube-system", "-l", "component=kube-apiserver");
      expect(items.map(({ status }) => status.containerStatuses?.[0].ready)).toEqual([true, true, true]);
    });
  });

  test("goes back to a snapshot", async () => {
    await user.kubectl("create", "configmap", "saved");
    const { snapshot } = await user.json("snapshot", "save", name);
    await user.kubectl("create", "configmap", "discarded");
    await succeeds(user, "snapshot", "restore", name, snapshot.id, "--yes");
    await expectWhole("saved");
  });

  test("leaves the endpoint once quorum is lost, and is recovered from its last member", async () => {
    const endpoint = await endpointOn(servers[0]);
    await user.kubectl("create", "configmap", "unsaved");
    for (const server of servers.slice(1))
      await on(
        server,
        `rm /etc/kubernetes/manifests/etcd.yaml
        timeout 60 bash -c 'while : 3<>/dev/tcp/127.0.0.1/2379; do sleep 0.2; done'
        rm -r /var/lib/etcd/member`,
      );
    // The API servers still answer 401, so only a check with credentials can tell that they are not ready.
    await eventually(async () => expect(await statusOf(servers[0], endpoint)).toBe("000"), 30_000);
    expect(await statusOf(servers[0], "https://127.0.0.1:6443")).toBe("401");
    await succeeds(user, "recover", name, "--yes");
    await expectWhole("saved", "unsaved");
  });

  test("is forgotten, and adopted", async () => {
    await user.quorate("forget", name, "--yes");
    await succeeds(user, "adopt", "-f", file());
    await expectWhole("saved", "unsaved");
  });
}

describeWith([...CLUSTERS, ...HOSTS], "three servers on Docker, hardened while they run", () => {
  const user = userForSuite();
  const name = "test-etcd";
  const kubeadm = { clusterConfiguration: { apiServer: NO_ANONYMOUS } };
  const file = () => user.write("cluster.yaml", { name, servers: 3, kubeadm });

  beforeAll(async () => {
    await succeeds(user, "create", name, "--servers", "3");
    await succeeds(user, "apply", "-f", file(), "--yes");
  });

  survivesDisasters(user, name, serversOf(name, 3), file);
});

// The lab's etcd 3.5 needs Debian's libraries, which the registry's image lacks.
describeWith(
  [...CLUSTERS, ...HOSTS, "etcd 3.6 or later"],
  "three hosts, with a private etcd that has no etcdutl",
  () => {
    const { user, file } = operatorOf(3);
    const servers = ["host1", "host2", "host3"];
    let registry: Awaited<ReturnType<typeof startEtcdRegistry>>;
    let spec: object;

    beforeAll(async () => {
      const imageTag = `${await etcdVersion()}-0`;
      registry = await startEtcdRegistry(user, `${NET}.1`, imageTag);
      const etcd = { local: { imageRepository: registry.entry.host, imageTag } };
      const kubeadm = { clusterConfiguration: { apiServer: NO_ANONYMOUS, etcd } };
      spec = { servers: listOf(...servers), api: { vip: VIP }, registries: [registry.entry], kubeadm };
      await succeeds(user, "create", "-f", file(spec));
      await holderOfVip(servers);
    });
    afterAll(() => registry?.server.close());

    survivesDisasters(user, "prod", servers, () => file(spec));
  },
);
