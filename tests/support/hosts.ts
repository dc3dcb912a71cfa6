import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect } from "vitest";
import { eventually, timeToWrite } from "./cluster.ts";
import { docker, run } from "./run.ts";
import { userForSuite } from "./user.ts";

const LAB = fileURLToPath(new URL("../../scripts/lab", import.meta.url));

export const HOSTS = ["the lab"];
export const NET = "192.168.77";
export const NET6 = "fd00:77";
export const VIP = `${NET}.100`;
/** The versions that the lab can make, oldest first. */
export const VERSIONS = (process.env.LAB_VERSIONS?.split(" ") ?? []).map((version) => `v${version}`).sort();
export const LATEST = `v${process.env.LAB_KUBERNETES}`;
export const EARLIER = VERSIONS[VERSIONS.indexOf(LATEST) - 1];
export const bundleOf = (version) => `${process.env.LAB_BUNDLES}/${version}.tar`;
export const BUNDLE = bundleOf(LATEST);
/** Without the add-ons that are off by default. The lab makes one of the default minor alone. */
export const LEAN_BUNDLE = [bundleOf(`lean/${LATEST}`), BUNDLE].find(existsSync);

/** Runs a script on a host as root, without SSH. */
export const on = (host, script) => docker("exec", host, "bash", "-ec", script);

export const listOf = (...hosts) => hosts.map((host) => ({ machine: { host } }));

/** A user with an ssh_config for that many fresh hosts. */
export function operatorOf(count, { ipv6 = false } = {}) {
  // Hooks end in reverse order, so the hosts go first, and the user's clusters with them.
  const user = userForSuite({ deletes: false });
  user.env.SSH_AUTH_SOCK = "";
  beforeAll(() =>
    run(LAB, ["hosts", String(count), user.folder], { env: { ...process.env, LAB_HOSTS_IPV6: ipv6 ? "1" : "" } }),
  );
  afterAll(() => run(LAB, ["hosts", "0", user.folder]));
  const file = (spec) =>
    user.write("cluster.yaml", {
      name: "prod",
      kubernetes: { bundle: LEAN_BUNDLE },
      ...spec,
      driver: { name: "ssh", configFile: "ssh_config", ...spec.driver },
    });
  return { user, file };
}

/** Pulls the host's cable, and gives the means to put it back. */
export async function cutOff(host) {
  const index = Number(await on(host, "cat /sys/class/net/eth0/iflink"));
  const { ifname, master } = JSON.parse(await run("ip", ["-json", "link"])).find(({ ifindex }) => ifindex === index);
  await run("ip", ["link", "set", ifname, "nomaster"]);
  return () => run("ip", ["link", "set", ifname, "master", master]);
}

/** Waits until just one of the servers has the floating address. */
export const holderOfVip = (servers) =>
  eventually(async () => {
    const shown = await Promise.all(servers.map((host) => on(host, `ip address show to ${VIP}`)));
    const holders = servers.filter((_, index) => shown[index] !== "");
    expect(holders).toHaveLength(1);
    return holders[0];
  });

/** A kubelet renews its lease every 10 s, so a gap of 20 s is a missed renewal. */
export async function expectToSurviveLossOf(user, server, agent) {
  const renewal = async () =>
    Date.parse((await user.get("lease", agent, "-n", "kube-node-lease", "--request-timeout=2s")).spec.renewTime);
  const renewalAfter = (earlier) =>
    eventually(async () => {
      const time = await renewal();
      expect(time).toBeGreaterThan(earlier);
      return time;
    });
  // A renewal bears the time when it was sent, so one that an earlier cut held up would count against this cut.
  const fresh = await renewalAfter(await renewal());
  // The cut comes just before a renewal is due, which is the worst moment for it.
  await sleep(Math.max(0, fresh + 9000 - Date.now()));
  const before = await renewal();
  const heal = await cutOff(server);
  try {
    expect(await timeToWrite(user, `without-${server}`)).toBeLessThan(15_000);
    const gap = (await renewalAfter(before)) - before;
    const said = await on(agent, "journalctl -u kubelet -o short-precise --since -1min | grep -i lease || true");
    expect(gap, `With ${server} cut off, the kubelet said:\n${said}`).toBeLessThan(20_000);
  } finally {
    await heal();
  }
}

/** A web server on each node, kept there by a DaemonSet. */
export async function startWebServers(user) {
  const labels = { app: "web" };
  const container = {
    name: "web",
    image: "docker.io/library/busybox:stable",
    command: ["sh", "-c", "hostname >/tmp/index.html; httpd -f -h /tmp"],
  };
  const spec = { tolerations: [{ operator: "Exists" }], terminationGracePeriodSeconds: 0, containers: [container] };
  const daemonSet = {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata: { name: "web" },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
  await user.kubectl("apply", "-f", user.write("web.yaml", daemonSet));
}

export const expectPodsToMeet = (kubectl, count) =>
  eventually(async () => {
    const { items } = JSON.parse(await kubectl("get", "pods", "-l", "app=web", "-o", "json", "--request-timeout=5s"));
    expect(items.filter(({ status }) => status.podIP)).toHaveLength(count);
    const urls = items.map(({ status }) => `http://${status.podIP}`);
    for (const { metadata } of [items[0], items.at(-1)]) {
      const answers = await kubectl(
        "exec",
        metadata.name,
        "--",
        "sh",
        "-c",
        `for url in ${urls.join(" ")}; do busybox timeout 3 wget -qO- $url; done`,
      );
      expect(answers.split("\n")).toEqual(items.map((pod) => pod.metadata.name));
    }
  }, 180_000);

export async function expectToReturnFromRestart(user, hosts) {
  await user.quorate("daemon", "stop");
  await docker("restart", "--time", "0", ...hosts);
  await expectPodsToMeet(
    (...args) => docker("exec", hosts[0], "kubectl", "--kubeconfig", "/etc/kubernetes/admin.conf", ...args),
    hosts.length,
  );
  expect((await user.try(["daemon", "status"])).status).toBe(1);
}

/** All that a host has, as far as Quorate might change it. */
export const stateOf = (host) =>
  on(
    host,
    `find /etc /opt /usr/local /usr/libexec /var/lib /var/log /srv -not -path '/var/log/journal/*' -not -path '/var/lib/s[uy]*' -not -name '*.db*' | sort
    cat /etc/motd /proc/sys/net/ipv4/ip_forward; ip route; ip -brief address | sed 's/@if[0-9]* *//'; findmnt -rno TARGET | sort
    for table in filter nat mangle; do iptables -t $table -S | grep -v DOCKER; done
    ps -eo comm= | sort -u | grep -E 'kube|container|etcd|haproxy|keepalived|ctr|pause|catatonit|busybox|httpd|coredns' || true`,
  );

export const peakMemoryOf = (pid) =>
  Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1]) * 1024;
