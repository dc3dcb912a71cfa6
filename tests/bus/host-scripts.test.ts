// The scripts that change a host, on a real kernel. Each test has namespaces and an empty root folder of its own.
import { mkdtempSync, rmdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import survey from "../../packages/core/src/node/host-facts.sh";
import network from "../../packages/core/src/node/pod-network.sh";
import remember from "../../packages/core/src/node/remember.sh";
import { UNINSTALL } from "../../packages/core/src/node/reset.ts";
import { describeWith } from "../support/needs.ts";
import { lines, run } from "../support/run.ts";

const ENTER = `mount -t tmpfs tmpfs "$0" && cd "$0"
  mkdir -p usr dev proc sys run tmp var/lib etc/{alternatives,quorate} && ln -s usr/{bin,sbin,lib,lib64} .
  for folder in usr etc/alternatives; do mount --bind -o ro "/$folder" $folder; done
  mount --rbind /dev dev && mount -t proc proc proc && mount -t sysfs sysfs sys
  pivot_root . tmp && umount --lazy /tmp && exec bash -ec "$1"`;

/** The product's scripts are in variables of their names. */
async function onBareHost(script: string): Promise<string[]> {
  const root = mkdtempSync(join(tmpdir(), "quorate-root-"));
  onTestFinished(() => rmdirSync(root));
  const env = { PATH: "/usr/sbin:/usr/bin", remember, survey, network, uninstall: UNINSTALL };
  return lines(
    await run("unshare", ["--mount", "--net", "--pid", "--fork", "bash", "-ec", ENTER, root, script], { env }),
  );
}

/** What a node holds, with a folder of the host's as a pod's volume. */
const IN_USE = `mkdir -p /srv/own /var/lib/kubelet/pods/volume /etc/kubernetes/pki /var/lib/etcd/member
  touch /srv/own/file /var/lib/kubelet/a.key /etc/kubernetes/pki/ca.key /var/lib/etcd/member/db
  mount --bind /srv/own /var/lib/kubelet/pods/volume`;
const REMEMBER = `bash -c "$remember" - /etc/kubernetes /var/lib/kubelet /var/lib/etcd /opt/cni/bin`;
const LEFT =
  "find /data /srv /var/lib /etc/[kq]* -mindepth 1 | sort; findmnt -rno TARGET | grep -E '^/(data|var)' || true";

/** This host is 10.0.0.11 and has a pod. `peer` is the other node, and `stranger` is on their network. */
const cluster = (
  tunnel: string,
): string => `ip link set lo up; ip link add lan up type bridge; ip address add 10.0.0.11/24 dev lan
  attach() {
    ip netns add $1; ip link add veth-$1 up type veth peer name eth0 netns $1
    ip -n $1 address add $2 dev eth0; ip -n $1 link set eth0 up; ip -n $1 route add default via $3 dev eth0 onlink
  }
  attach peer 10.0.0.12/24 10.0.0.11; attach stranger 10.0.0.99/24 10.0.0.11; attach pod 10.244.0.2/32 10.244.0.1
  for name in peer stranger; do ip link set veth-$name master lan; done
  ip address add 10.244.0.1/32 dev veth-pod; ip route add 10.244.0.2 dev veth-pod
  printf '10.244.0.0/24 10.0.0.11\\n10.244.1.0/24 10.0.0.12\\n' >/etc/quorate/routes; echo {} >/etc/quorate/cni.json
  route() { $1 bash -c "$network" - $2 10.244.0.0/16 ${tunnel} 10.96.0.0/12; }
  route '' 10.0.0.11; route '' 10.0.0.11; route 'ip netns exec peer' 10.0.0.12
  # Nothing listens, so a refusal shows that a packet has arrived.
  dial() { if [[ $(ip netns exec $1 timeout 2 bash -c ": 3<>/dev/tcp/$2" 2>&1) == *refused* ]]; then echo "$1 reaches $2"; fi; }`;

describeWith(["the lab", "a mount namespace"], "a host's scripts", () => {
  test("release empties links and mounts, keeps them, and leaves pods' volumes alone", async () => {
    const left = await onBareHost(`mkdir -p '/data/kube let' /data/kubernetes /var/lib/etcd
      ln -s '/data/kube let' /var/lib/kubelet; ln -s ../data/kubernetes /etc/kubernetes; mount -t tmpfs tmpfs /var/lib/etcd
      ${REMEMBER}; ${IN_USE}; bash -c "$uninstall"; ${LEFT}; readlink /etc/kubernetes`);
    expect(left).toEqual([
      ...["/data/kube let", "/data/kubernetes", "/srv/own", "/srv/own/file", "/var/lib/etcd", "/var/lib/kubelet"],
      ...["/var/lib/etcd", "../data/kubernetes"],
    ]);
  });

  test("release follows data that was moved to another disk since, and no link to somebody else's programs", async () => {
    const left = await onBareHost(`${REMEMBER}; mkdir -p /data/{kubelet,cni} /var/lib/etcd /opt/cni; touch /data/cni/ptp
      ln -s /data/kubelet /var/lib/kubelet; ln -s /data/cni /opt/cni/bin; mount -t tmpfs tmpfs /var/lib/etcd
      ${IN_USE}; bash -c "$uninstall"; ${LEFT}; test ! -e /opt`);
    expect(left).toEqual([
      ...["/data/cni", "/data/cni/ptp", "/data/kubelet", "/srv/own", "/srv/own/file"],
      ...["/var/lib/etcd", "/var/lib/kubelet", "/var/lib/etcd"],
    ]);
  });

  test("release removes the keys although another folder fails, and can be run again", async () => {
    const said = await onBareHost(`${REMEMBER}; mkdir /var/lib/etcd; mount -t tmpfs tmpfs /var/lib/etcd; ${IN_USE}
      mount -o remount,ro /var/lib/etcd; bash -c "$uninstall" || echo failed; find /etc /var -name '*.key'
      mount -o remount,rw /var/lib/etcd; bash -c "$uninstall"; ls -A /var/lib/etcd; test ! -e /etc/quorate`);
    expect(said).toEqual(["failed"]);
  });

  test("the survey reads the nameservers that kubeadm would choose, and what closes a network", async () => {
    const facts = await onBareHost(`look() { bash -c "$survey" - 10.96.0.1 "$1" | grep -E "^($2) "; }
      mkdir -p /run/systemd/resolve; printf 'nameserver 127.0.0.53' >/etc/resolv.conf
      echo 'nameserver 10.0.0.1' >/run/systemd/resolve/resolv.conf
      look '' nameserver; look /absent 'resolver|nameserver'
      systemctl() { [[ $3 == systemd-resolved ]]; }; export -f systemctl; look '' nameserver
      ip link add lan up type bridge; for last in 11 12; do ip address add 10.0.0.$last/24 dev lan; done
      iptables -A FORWARD -s 10.0.0.99 -j DROP; iptables -A FORWARD -j DROP; look '' 'secondary|unrouted|closed|iptables'`);
    expect(facts).toEqual([
      ...["nameserver 127.0.0.53", "resolver /absent", "nameserver 10.0.0.1"],
      ...["secondary 10.0.0.12/24", "unrouted 10.96.0.1", "closed -A FORWARD -j DROP"],
    ]);
  });

  test.each(["auto", "always"])("with tunnel: %s, strangers reach only what is published", async (tunnel) => {
    const reached = await onBareHost(`${cluster(tunnel)}
      for service in 10.96.0.9 10.0.0.11; do iptables -t nat -A PREROUTING -d $service -p tcp --dport 80 -j DNAT --to 10.244.0.2; done
      for from in peer stranger; do for to in 10.244.0.2 10.96.0.9 10.0.0.11; do dial $from $to/80; done; done
      dial pod 10.0.0.99/80; iptables -P INPUT DROP; dial pod 10.0.0.11/6443; dial stranger 10.0.0.11/6443`);
    expect(reached).toEqual([
      ...["10.244.0.2", "10.96.0.9", "10.0.0.11"].map((address) => `peer reaches ${address}/80`),
      ...["stranger reaches 10.0.0.11/80", "pod reaches 10.0.0.99/80", "pod reaches 10.0.0.11/6443"],
    ]);
  });

  test("the tunnel is closed to a node that has left, and release leaves no rule or link", async () => {
    const said = await onBareHost(`${cluster("always")}
      received() { cat /sys/class/net/quorate/statistics/rx_packets; }
      dial peer 10.244.0.2/80; sed -i /10.0.0.12/d /etc/quorate/routes; route '' 10.0.0.11
      before=$(received); dial peer 10.244.0.2/80; echo "$(($(received) - before)) more"
      touch /etc/quorate/ledger; bash -c "$uninstall"; iptables-save | grep -iE '^-A|quorate' || test ! -e /sys/class/net/quorate`);
    expect(said).toEqual(["peer reaches 10.244.0.2/80", "0 more"]);
  });
});
