// The scripts that change a host, on a real kernel.
import { expect, test } from "vitest";
import { onBareHost } from "../support/bare-host.ts";
import { describeWith } from "../support/needs.ts";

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

/** Follows `cluster`. Each run adds a line to /runs, and `returns` waits until routes and rules are as they were. */
const watching = (
  tunnel: string,
  seconds: number,
): string => `printf 'echo >>/runs\\n%s' "$network" >/etc/quorate/network
  state() { ip route show proto 177; cat /proc/sys/net/ipv4/ip_forward; for table in filter nat mangle; do iptables -t $table -S; done; }
  whole=$(state)
  returns() { for _ in {1..100}; do [[ $(state) != "$whole" ]] || return 0; sleep 0.2; done; diff <(echo "$whole") <(state) >&2; }
  bash -c "$watch" - ${seconds} network 10.0.0.11 10.244.0.0/16 ${tunnel} 10.96.0.0/12 &
  until [[ -e /runs ]]; do sleep 0.05; done; flock /run/quorate-network.lock true`;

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
      look '' 'secondary|unrouted|rejected|iptables'; iptables-save`);
    expect(facts).toEqual([
      ...["nameserver 127.0.0.53", "resolver /absent", "nameserver 10.0.0.1"],
      ...["secondary 10.0.0.12/24", "unrouted 10.96.0.1"],
    ]);
  });

  test("the survey reports a kernel that lists rules and takes none", async () => {
    const facts = await onBareHost(`mkdir /stand-in
      printf '#!/bin/sh\\nsed s/statistic/absent/ | /usr/sbin/iptables-restore "$@"' | install /dev/stdin /stand-in/iptables-restore
      PATH=/stand-in:$PATH bash -c "$survey" - 10.96.0.1 '' | grep -E '^(rejected|iptables) '`);
    expect(facts).toEqual([expect.stringMatching(/^rejected .*absent/)]);
  });

  test("limits are raised and never lowered, also by a second run, and release puts the kernel's settings back", async () => {
    // Files stand in for the settings that are the whole machine's.
    const said = await onBareHost(`mount -t tmpfs tmpfs /proc/sys/fs; cd /proc/sys/fs; echo 128 >low; echo 9000 >high
      localnet=net/ipv4/conf/all/route_localnet; show() { echo $(cat low high ../$localnet); }
      bash -c "$remember" - /etc/sysctl.d/own.conf
      for _ in 1 2; do
        bash -c "$kernel" - /etc/sysctl.d/own.conf fs/low=8192 fs/high=8192 fs/absent=1 $localnet; echo 1 >../$localnet
      done
      show; cat /etc/sysctl.d/own.conf; bash -c "$uninstall"; show; test ! -e /etc/sysctl.d`);
    expect(said).toEqual(["8192 9000 1", "fs.low=8192", "128 9000 0"]);
  });

  test.each([
    ["0.8.0", "cat"],
    ["0.2.2", "dd"],
  ])("the relay does without the program that blocks in uutils %s, which is %s", async (version, blocking) => {
    const said = await onBareHost(`ip link set lo up
      dd() { if [[ $1 == --version ]]; then echo 'dd (uutils coreutils) ${version}'; else ${blocking === "dd" ? "false" : 'command dd "$@"'}; fi; }
      cat() { ${blocking === "cat" ? "false" : "command cat"}; }
      systemd-socket-activate --accept --inetd -l 127.0.0.1:80 head -n 1 2>/dev/null &
      until [[ $(ss -Hltn) ]]; do sleep 0.05; done
      export -f dd cat; bash -c "$relay" - 127.0.0.1 80 < <(echo there and back; sleep 20)`);
    expect(said).toEqual(["there and back"]);
  });

  test("the listener reports a datagram without cat, and leaves no port open", async () => {
    const said = await onBareHost(`ip link set lo up; mount --bind /usr/bin/false /usr/bin/cat
      { until [[ $(ss -Hlun) ]]; do sleep 0.05; done; echo from here >/dev/udp/127.0.0.1/8472; until grep -qs here /heard; do sleep 0.05; done; } |
        timeout 20 bash -c "$listen" - 0.0.0.0:6443 >/heard
      sort /heard; timeout 5 bash -c 'while [[ $(ss -Hltun) ]]; do sleep 0.05; done'`);
    expect(said).toEqual(["from here", "listening"]);
  });

  test.each(["auto", "always"])(
    "with tunnel: %s, routes come back at once, and the watch then rests",
    async (tunnel) => {
      const said = await onBareHost(`${cluster(tunnel)}; ${watching(tunnel, 600)}
      ip link set lan down; ip link del quorate 2>/dev/null || true; ip link set lan up; returns
      ip route flush proto 177; echo 0 >/proc/sys/net/ipv4/ip_forward; returns; dial peer 10.244.0.2/80
      sleep 2; runs=$(wc -l </runs); ip route add 10.244.0.3 dev veth-pod; sleep 1.5; echo "$(($(wc -l </runs) - runs)) more"`);
      expect(said).toEqual(["peer reaches 10.244.0.2/80", "0 more"]);
    },
  );

  test("rules come back after a flush, and a pod network's file that was set aside does not", async () => {
    const said = await onBareHost(`${cluster("always")}; ${watching("always", 1)}
      rm /etc/cni/net.d/*; for table in filter nat mangle; do iptables -t $table -F; iptables -t $table -X; done
      returns; ls /etc/cni/net.d`);
    expect(said).toEqual([]);
  });

  test.each(["-j REJECT", '-m comment --comment "the rest" -j DROP'])(
    "pods' rules go after a FORWARD chain's own, and before its last, %s",
    async (last) => {
      const said = await onBareHost(`iptables -A FORWARD -s 10.0.0.99 -j DROP; iptables -A FORWARD ${last}
        ${cluster("auto")}; dial peer 10.244.0.2/80; iptables -S FORWARD`);
      expect(said).toEqual([
        ...["peer reaches 10.244.0.2/80", "-P FORWARD ACCEPT", "-A FORWARD -s 10.0.0.99/32 -j DROP"],
        ...["ACCEPT", "ACCEPT"].map((target) => expect.stringContaining(`quorate -j ${target}`)),
        expect.stringContaining(`-A FORWARD ${last}`),
      ]);
    },
  );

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
      localnet=/proc/sys/net/ipv4/conf/all/route_localnet; echo 1 >$localnet; iptables -N KUBE-FIREWALL
      touch /etc/quorate/ledger; bash -c "$uninstall"; cat $localnet
      iptables-save | grep -iE '^-A|quorate|kube' || test ! -e /sys/class/net/quorate`);
    expect(said).toEqual(["peer reaches 10.244.0.2/80", "0 more", "0"]);
  });
});
