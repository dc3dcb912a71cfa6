import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { expectPodsToMeet, HOSTS, listOf, NET, on, operatorOf, startWebServers, stateOf } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";
import { runPod } from "../support/web.ts";

const ALL = ["host1", "host2"];
const NODES = { servers: listOf("host1"), agents: listOf("host2"), network: { tunnel: "always" } };

/** A registry that has no image, and notes the logins that it is sent. */
async function askingRegistry() {
  const logins = new Set();
  const server = createServer(({ headers: { authorization } }, reply) => {
    logins.add(authorization && atob(authorization.split(" ")[1]));
    reply.writeHead(authorization ? 404 : 401, { "www-authenticate": 'Basic realm="test"' }).end();
  }).listen(0, `${NET}.1`);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { host: `${NET}.1:${server.address().port}`, logins };
}

describeWith([...CLUSTERS, ...HOSTS], "hosts with a data disk, a firewall and a nameserver on the loopback", () => {
  const { user, file } = operatorOf(2);
  const cluster = (more = {}) =>
    file({
      ...NODES,
      files: [{ source: user.write("resolv.conf", `nameserver ${NET}.1\n`), path: "/etc/pods-resolv.conf" }],
      kubeadm: { kubeletConfiguration: { resolvConf: "/etc/pods-resolv.conf" } },
      ...more,
    });
  let before: string[];

  beforeAll(async () => {
    await on(
      "host1",
      `mkdir -p /var/data/{kubelet,containerd,kubernetes,etcd} /var/lib/etcd
      ln -s /var/data/{kubelet,containerd} /var/lib/; ln -s /var/data/kubernetes /etc/; mount --bind /var/data/etcd /var/lib/etcd
      echo 'nameserver 127.0.0.1' >/etc/resolv.conf
      for rule in '-i lo' '-s ${NET}.0/24' '-m conntrack --ctstate ESTABLISHED'; do iptables -A INPUT $rule -j ACCEPT; done
      iptables -P INPUT DROP; iptables -P FORWARD DROP`,
    );
    before = await Promise.all(ALL.map(stateOf));
  });

  test("are refused for the nameserver, and are created as the hint says", async () => {
    const { stdout } = await user.try(["apply", "--json", "-f", file(NODES)]);
    expect(JSON.parse(stdout).error).toMatchObject({
      code: "host-network",
      message: expect.stringContaining("host1 has the nameserver 127.0.0.1 in /etc/resolv.conf"),
    });
    await user.quorate("apply", "--timeout", "4m", "-f", cluster());
  });

  test("show a neighbour their NodePorts and hostPorts, and neither pods nor cluster IPs", async () => {
    await startWebServers(user);
    const command = ["sh", "-c", "hostname >/tmp/index.html; httpd -f -h /tmp"];
    const ports = [{ containerPort: 80, hostPort: 8080 }];
    await runPod(user, "page", { image: "docker.io/library/busybox:stable", command, ports }, { nodeName: "host2" });
    await user.kubectl("expose", "pod", "page", "--type=NodePort", "--port=80");
    await expectPodsToMeet((...args) => user.kubectl(...args), 2);
    const [{ status }, { spec }] = [await user.get("pod", "page"), await user.get("service", "page")];
    const pageFor = (host, address) => on(host, `curl -s -m 2 http://${address} || true`);

    for (const address of [
      `${NET}.11:${spec.ports[0].nodePort}`,
      `${NET}.12:${spec.ports[0].nodePort}`,
      `${NET}.12:8080`,
    ])
      await eventually(async () => expect(await pageFor("bastion", address)).toBe("page"), 20_000);
    for (const address of [status.podIP, spec.clusterIP]) {
      await on("bastion", `ip route add ${address} via ${NET}.12`);
      expect([await pageFor("host1", address), await pageFor("bastion", address)]).toEqual(["page", ""]);
    }
  });

  test("send each password to its own registry, and none to a mirror that has no entry", async () => {
    const [own, mirror, other] = [await askingRegistry(), await askingRegistry(), await askingRegistry()];
    const login = (username) => ({ username, passwordFile: user.write(username, `${username}'s`) });
    const registries = [
      { host: own.host, mirrors: [other, mirror, own].map(({ host }) => `http://${host}`), ...login("own") },
      { host: mirror.host, ...login("mirror") },
    ];
    await user.quorate("apply", "--yes", "-f", cluster({ registries }));
    await on("host2", "systemctl restart kubelet");
    await user.kubectl("run", "puller", `--image=${own.host}/absent:1`);
    await eventually(() => expect([...own.logins]).toEqual(["own:own's"]), 40_000);
    expect([[...mirror.logins], [...other.logins]]).toEqual([["mirror:mirror's"], [undefined]]);
  });

  test("are named once the state is lost, with the one command that helps", async () => {
    await user.quorate("daemon", "stop");
    rmSync(user.home, { recursive: true });
    for (const flags of [[], ["--dry-run"]]) {
      const { status, stdout } = await user.try(["apply", "--json", "-f", cluster(), ...flags]);
      const { code, message, hint, findings } = JSON.parse(stdout).error;
      expect({ status, code, message, findings }).toEqual({
        status: 2,
        code: "cluster-exists",
        message: "host1, host2 run the cluster prod, of which this daemon has no record",
      });
      expect(hint).toContain("`quorate adopt -f FILE`");
    }
    await user.quorate("adopt", "-f", cluster());
  });

  test("are given back as they were, with no key on the data disk", async () => {
    await user.quorate("delete", "prod", "--yes");
    expect(await on("host1", "find /var/data -mindepth 2")).toBe("");
    expect(await Promise.all(ALL.map(stateOf))).toEqual(before);
  });
});

describeWith(CLUSTERS, "containers of a cluster whose state is lost", () => {
  const user = userForSuite();

  test("are named by create and by a dry run, and are then adopted", async () => {
    await user.quorate("create", "test-lost");
    await user.quorate("daemon", "stop");
    rmSync(user.home, { recursive: true });
    const file = user.write("cluster.yaml", { name: "test-lost" });
    for (const command of [["create"], ["apply", "--dry-run"]]) {
      const { stderr } = await user.try([...command, "-f", file]);
      expect(stderr).toMatch(/test-lost-server-1 runs the cluster test-lost.*`quorate adopt -f FILE`/s);
    }
    await user.quorate("adopt", "-f", file);
  });
});
