// The scripts that give a host's pods IPv6, on a real kernel.
import { expect, test } from "vitest";
import { onBareHost } from "../support/bare-host.ts";
import { describeWith } from "../support/needs.ts";

const RANGES = {
  dual: ["10.244.0.0/16,fd00:244::/56", "10.96.0.0/12,fd00:96::/112"],
  ipv6: ["fd00:244::/56", "fd00:96::/112"],
};

/** This host is fd00::11 and has a pod. `peer` is the other node, and `stranger` is on their network. */
const cluster = (
  tunnel: string,
  [pods, services] = RANGES.dual,
): string => `echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad
  ip link set lo up; ip link add lan up type bridge; ip address add 10.0.0.11/24 dev lan; ip address add fd00::11/64 dev lan
  attach() {
    ip netns add $1; ip netns exec $1 bash -c 'echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad'
    ip link add veth-$1 up type veth peer name eth0 netns $1
    ip -n $1 link set eth0 up; ip -n $1 address add $2 dev eth0 nodad; ip -n $1 route add default via $3 dev eth0 onlink
  }
  attach peer fd00::12/64 fd00::11; attach stranger fd00::99/64 fd00::11; attach pod fd00:244::2/128 fd00:244::1
  for name in peer stranger; do ip link set veth-$name master lan; done; ip -n peer address add 10.0.0.12/24 dev eth0
  ip address add fd00:244::1/128 dev veth-pod nodad; ip route add fd00:244::2 dev veth-pod
  printf '%s\\n' '10.244.0.0/24 10.0.0.11' 'fd00:244::/64 fd00::11 10.0.0.11' \\
    '10.244.1.0/24 10.0.0.12' 'fd00:244:0:1::/64 fd00::12 10.0.0.12' >/etc/quorate/routes
  echo {} >/etc/quorate/cni.json
  arguments='${pods} ${tunnel} ${services}'; route() { $1 bash -c "$network" - $2 $arguments; }
  route '' 10.0.0.11; route '' 10.0.0.11; route 'ip netns exec peer' 10.0.0.12
  # Nothing listens, so a refusal shows that a packet has arrived.
  dial() { if [[ $(ip netns exec $1 timeout 2 bash -c ": 3<>/dev/tcp/$2" 2>&1) == *refused* ]]; then echo "$1 reaches $2"; fi; }`;

/** A router's advertisement from fe80::1, in VXLAN, which lets bash put a frame on a link. */
const ADVERTISEMENT = [
  "08000000 00000100",
  "333300000001 020000000001 86dd",
  "60000000 0010 3a ff fe800000000000000000000000000001 ff020000000000000000000000000001",
  "86 00 3527 40 00 0708 00000000 00000000",
]
  .join("")
  .replaceAll(" ", "")
  .replace(/../g, "\\x$&");

describeWith(["the lab", "a mount namespace"], "a host's scripts with IPv6", () => {
  test.each(["auto", "always"])("with tunnel: %s, strangers reach only what is published", async (tunnel) => {
    const reached = await onBareHost(`${cluster(tunnel)}
      for service in fd00:96::9 fd00::11; do ip6tables -t nat -A PREROUTING -d $service -p tcp --dport 80 -j DNAT --to fd00:244::2; done
      for from in peer stranger; do for to in fd00:244::2 fd00:96::9 fd00::11; do dial $from $to/80; done; done
      dial pod fd00::99/80`);
    expect(reached).toEqual([
      ...["fd00:244::2", "fd00:96::9", "fd00::11"].map((address) => `peer reaches ${address}/80`),
      ...["stranger reaches fd00::11/80", "pod reaches fd00::99/80"],
    ]);
  });

  test("a pod's gateway answers when the pod checks that it is still there", async () => {
    const said = await onBareHost(`${cluster("auto")}; dial pod fd00::99/80
      entry() { ip -n pod neighbour "$@"; }
      entry change fd00:244::1 dev eth0 nud probe; while [[ $(entry show fd00:244::1) == *PROBE* ]]; do sleep 0.05; done
      entry show fd00:244::1`);
    expect(said).toEqual(["pod reaches fd00::99/80", expect.stringContaining("REACHABLE")]);
  });

  test("a node behind a router is reached by the tunnel in that family alone", async () => {
    const routes = await onBareHost(`${cluster("auto")}; ip route add fd00::12 via fd00::99; route '' 10.0.0.11
      for family in 4 6; do ip -$family route show proto 177 | cut -d' ' -f1-5; done`);
    expect(routes).toEqual(["10.244.1.0/24 via 10.0.0.12 dev lan", "fd00:244:0:1::/64 via fd00:244:0:1:: dev quorate"]);
  });

  test("with IPv6 alone, the tunnel is closed to a node that has left, and release leaves nothing", async () => {
    const said = await onBareHost(`${cluster("always", RANGES.ipv6)}
      received() { cat /sys/class/net/quorate/statistics/rx_packets; }
      dial peer fd00:244::2/80; sed -i /10.0.0.12/d /etc/quorate/routes; route '' 10.0.0.11; ip -6 route show proto 177
      before=$(received); dial peer fd00:244::2/80; echo "$(($(received) - before)) more"
      touch /etc/quorate/ledger; bash -c "$uninstall"
      { iptables-save; ip6tables-save; ip link; } | grep -iE '^-A|quorate' || true`);
    expect(said).toEqual(["peer reaches fd00:244::2/80", "0 more"]);
  });

  test.each(["auto", "always"])("with tunnel: %s, routes come back, and the watch then rests", async (tunnel) => {
    const said = await onBareHost(`${cluster(tunnel)}; printf 'echo >>/runs\\n%s' "$network" >/etc/quorate/network
      bash -c "$watch" - 600 network 10.0.0.11 $arguments &
      until [[ -e /runs ]]; do sleep 0.05; done; flock /run/quorate-network.lock ip -6 route flush proto 177
      until [[ $(ip -6 route show proto 177) ]]; do sleep 0.05; done; dial peer fd00:244::2/80
      for _ in {1..10}; do runs=$(wc -l </runs); sleep 2; [[ $(wc -l </runs) != "$runs" ]] || { echo rests; break; }; done`);
    expect(said).toEqual(["peer reaches fd00:244::2/80", "rests"]);
  });

  test("forwarding keeps the route that a router has advertised, and release puts the settings back", async () => {
    const said = await onBareHost(`ip link set lo up; ip link add uplink up type vxlan id 1 dstport 4789 nolearning
      learnt() { ip -6 route show default | cut -d' ' -f1-7; }
      printf '${ADVERTISEMENT}' >/frame; advertise() { for _ in {1..50}; do [[ ! $(learnt) ]] || break; cat /frame >/dev/udp/127.0.0.1/4789; sleep 0.1; done; }
      settings() { echo $(cat /proc/sys/net/ipv6/conf/{all/forwarding,{uplink,veth-pod}/accept_ra}); }
      advertise; learnt; ${cluster("auto")}; learnt; settings
      ip -6 route del default; advertise; learnt
      touch /etc/quorate/ledger; bash -c "$uninstall"; settings; ip -6 route show proto 177`);
    const route = "default via fe80::1 dev uplink proto ra";
    expect(said).toEqual([route, route, "1 2 1", route, "0 1 1"]);
  });

  test("the survey reads both families", async () => {
    const facts = await onBareHost(`ip link add lan up type bridge; ip address add fd00::11/64 dev lan nodad
      ip address add 10.0.0.11/24 dev lan; ip route add default dev lan
      bash -c "$survey" - 10.96.0.1,fd00:96::1 '' | grep -E '^(address|route|unrouted|rejected|iptables) ' | grep -v fe80`);
    expect(facts).toEqual([
      ...["address 10.0.0.11/24", "address fd00::11/64", "unrouted fd00:96::1"],
      ...["route 10.0.0.0/24", "route fd00::/64"],
    ]);
  });
});
