import { statSync } from "node:fs";
import type { Server } from "node:net";
import { afterAll, beforeAll, expect, test } from "vitest";
import { awaitPhase, eventually, NO_ADDONS } from "../support/cluster.ts";
import {
  BUNDLE,
  expectPodsToMeet,
  HOSTS,
  listOf,
  NET,
  on,
  operatorOf,
  peakMemoryOf,
  startWebServers,
  stateOf,
} from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { balance, ENDPOINTS, HERE, listen, startEtcd } from "../support/own-services.ts";
import { docker } from "../support/run.ts";

const FAR = "192.168.78";
/** Their FORWARD chains end in REJECT. */
const CLOSED = ["host1", "host3"];

const SETTINGS = "/proc/sys/net/{ipv4/conf/all/route_localnet,netfilter/nf_conntrack_tcp_timeout_*}";
const statesOf = (hosts) =>
  Promise.all(
    hosts.flatMap((host) => [stateOf(host), on(host, `grep . ${SETTINGS}; ip6tables -S; ip6tables -t nat -S`)]),
  );

describeWith(HOSTS, "three hosts on two subnets, with an etcd, a balancer and a proxy of the user's own", () => {
  const { user, file } = operatorOf(3);
  const proxied = [];
  let etcd: Awaited<ReturnType<typeof startEtcd>>;
  let servers: Server[] = [];
  let spec: object;
  let bare: string[];
  let sendsBack = false;
  let created: { status: number; stderr: string };

  beforeAll(async () => {
    // host3's default route is on the first subnet, and the cluster is to use its address on the second.
    await docker("network", "create", "--label", "lab.host", "--subnet", `${FAR}.0/24`, "lab-far");
    for (const [host, last] of [
      ["bastion", 2],
      ["host3", 15],
    ])
      await docker("network", "connect", "--ip", `${FAR}.${last}`, "lab-far", host);
    await on("bastion", "echo 1 >/proc/sys/net/ipv4/ip_forward");
    for (const number of [1, 2]) {
      await on(`host${number}`, `ip route add ${FAR}.0/24 via ${NET}.2`);
      await on("host3", `ip route add ${NET}.${10 + number} via ${FAR}.2`);
    }
    await on("host3", `ip route replace default via ${HERE} dev eth0`);

    const swap = `printf 'Filename Type Size Used Priority\\\\n/swap file 1024 0 -2\\\\n' >/run/swaps; mount --bind /run/swaps /proc/swaps`;
    await on(
      "host2",
      `echo "${swap}" >/etc/fake-swap; sh /etc/fake-swap
      printf '[Service]\\nExecStartPre=/bin/sh /etc/fake-swap\\n' | install -D /dev/stdin /etc/systemd/system/kubelet.service.d/swap.conf`,
    );
    const proxy = `http://${HERE}:3128`;
    await on(
      "host1",
      `printf '%s=${proxy}\\n' HTTPS_PROXY https_proxy >>/etc/environment; systemctl set-environment HTTPS_PROXY=${proxy}
      echo 'Defaults env_keep += "HTTPS_PROXY https_proxy"' >/etc/sudoers.d/proxy`,
    );

    for (const host of CLOSED) await on(host, "iptables -A FORWARD -j REJECT --reject-with icmp-host-prohibited");
    bare = await statesOf(CLOSED);

    etcd = await startEtcd(user);
    servers = await Promise.all([
      listen(16_443, (client) => balance(client, sendsBack ? [`${NET}.11`] : undefined)),
      listen(3128, (socket) =>
        socket.once("data", (head) => proxied.push(String(head).split("\r")[0]) && socket.destroy()),
      ),
    ]);
    spec = {
      ...NO_ADDONS,
      api: { endpoint: `${HERE}:16443` },
      etcd: { external: etcd.external },
      proxy: { https: proxy },
      servers: listOf("host1", "host2"),
      agents: [{ name: "far", machine: { host: "host3" }, address: `${FAR}.15` }],
    };
    await eventually(() => user.quorate("apply", "--dry-run", "-f", file(spec)), 20_000);
    created = await user.try(["apply", "-f", file(spec)]);
    expect(created.status, created.stderr).toBe(0);
  });

  afterAll(() => {
    for (const { child } of etcd.members) child.kill("SIGKILL");
    for (const server of servers) server.close();
  });

  test("get a bundle of over 500 MB each, while the daemon stays under 300 MB", async () => {
    expect(statSync(BUNDLE).size).toBeGreaterThan(500e6);
    expect(peakMemoryOf((await user.json("daemon", "status")).pid)).toBeLessThan(300e6);
  });

  test("are created although the balancer cannot send a server to itself", async () => {
    expect(created.stderr).toContain("Each server will use its own API server instead");
    expect(await user.kubectl("config", "view", "-o", "jsonpath={..server}")).toBe(`https://${HERE}:16443`);
  });

  test("put back their tunnel and their rules by themselves", async () => {
    const own = () =>
      on("host1", "ip route show proto 177; bridge fdb show dev quorate; iptables-save | grep quorate | sort");
    const before = await own();
    await on(
      "host1",
      "iptables -t mangle -F PREROUTING; iptables -t nat -D OUTPUT $(iptables -t nat -S OUTPUT | grep 16443 | cut -d' ' -f3-); ip link del quorate",
    );
    await eventually(async () => expect(await own()).toBe(before), 20_000);
  });

  test("keep off the limits of the kernel that they share", async () => {
    expect(await on("host1", "cut -d/ -f1 /etc/quorate/sysctls | uniq; find /etc -name '*-quorate.conf'")).toBe("net");
  });

  test("use the balancer from the first apply at which it can", async () => {
    const bypasses = () => on("host1", "iptables -t nat -S OUTPUT | grep -c 16443 || true");
    expect(await bypasses()).toBe("1");
    sendsBack = true;
    await user.quorate("apply", "-f", file(spec));
    expect(await bypasses()).toBe("0");
  });

  test("let pods meet across the subnets, at the address that was given", async () => {
    await startWebServers(user);
    await expectPodsToMeet((...args) => user.kubectl(...args), 3);
    expect((await user.get("node", "far")).status.addresses).toContainEqual({
      type: "InternalIP",
      address: `${FAR}.15`,
    });
    expect(await on("host1", "bridge fdb show dev quorate")).toContain(`dst ${FAR}.15`);
    expect((await on("host1", "ip route show proto 177")).match(/dev quorate/g)).toHaveLength(1);
  });

  test("get their routes to pods back after a restart of networkd, and after a link has been down", async () => {
    const routes = () => on("host2", "ip route show proto 177");
    const before = await routes();
    const config = `[Match]\nName=eth0\n[Network]\nAddress=${NET}.12/24\nGateway=${HERE}\n[Route]\nDestination=${FAR}.0/24\nGateway=${NET}.2`;
    await on("host2", `mkdir -p /run/systemd/network; echo '${config}' >/run/systemd/network/eth0.network`);
    for (const loss of ["systemctl restart systemd-networkd", "ip link set eth0 down; ip link set eth0 up"]) {
      // The lock holds up the watch until the loss has been seen.
      const lose = `${loss}; while ip route show proto 177 | grep -q eth0; do sleep 0.1; done`;
      await on("host2", `flock --close /run/quorate-network.lock timeout 20 bash -ec '${lose}'`);
      await eventually(async () => expect(await routes()).toBe(before), 10_000);
    }
    await expectPodsToMeet((...args) => user.kubectl(...args), 3);
  });

  test("send the proxy their pulls, and no cluster traffic", async () => {
    await user.kubectl("run", "puller", "--image=registry.invalid/absent:1");
    await eventually(() => expect(proxied).not.toEqual([]));
    expect(new Set(proxied)).toEqual(new Set(["CONNECT registry.invalid:443 HTTP/1.1"]));
    expect(await user.kubectl("get", "pods", "-n", "kube-system", "-o", "yaml")).not.toContain(":3128");
  });

  test("work with swap on, also after a reboot", async () => {
    expect(created.stderr).toContain("host2 has swap on");
    await docker("restart", "--time", "0", "host2");
    await eventually(() => on("host2", "grep -q /swap /proc/swaps; curl -sf http://127.0.0.1:10248/healthz"));
    await awaitPhase(user, "prod", "Ready");
  });

  test("run on the external etcd alone, and show its members", async () => {
    await on("host1", "test ! -e /etc/kubernetes/manifests/etcd.yaml -a ! -e /etc/kubernetes/pki/etcd/ca.key");
    expect(await user.json("status", "prod")).toMatchObject({
      faultTolerance: 1,
      externalEtcd: ENDPOINTS.map((endpoint) => ({ endpoint, healthy: true })),
    });
    etcd.members[2].child.kill("SIGSTOP");
    expect(await awaitPhase(user, "prod", "Degraded")).toMatchObject({
      faultTolerance: 0,
      externalEtcd: [{}, {}, { healthy: false }],
    });
    etcd.members[2].child.kill("SIGCONT");
  });

  test("leave that etcd's data when deleted, are as they were, and are then refused it", async () => {
    await user.quorate("delete", "prod", "--yes");
    expect(await statesOf(CLOSED)).toEqual(bare);
    const { status, stderr } = await user.try([
      "apply",
      "-f",
      file({ etcd: { external: etcd.external }, servers: listOf("host1") }),
    ]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/holds a cluster's data already: \d{3,} keys/)]);
  });
});
