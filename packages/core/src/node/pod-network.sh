#!/bin/bash
# Quorate's pod network: the ptp plugin on this node, and a route to the pods of each other node.
# Arguments: this node's address, the range of all pods, when to tunnel (auto or always), and the range of Services.
# It runs at each boot and whenever the nodes change.
set -euo pipefail
address=$1 pods=$2 tunnel=$3 services=$4
protocol=177 # marks Quorate's routes

echo 1 >/proc/sys/net/ipv4/ip_forward
read -r _ device _ < <(ip -4 -o address show to "$address")
mtu=$(<"/sys/class/net/$device/mtu") pod_mtu=$mtu
declare -A nodes
while read -r block node; do
  if [[ $node == "$address" ]]; then own=$block; else nodes[$block]=$node; fi
done </etc/quorate/routes

# Each end of the tunnel has a hardware address made from its node's, so none needs to be learnt.
# shellcheck disable=SC2086
mac_of() { printf '0a:51:%02x:%02x:%02x:%02x' ${1//./ }; }

open_tunnel() {
  pod_mtu=$((mtu - 50))
  [[ -e /sys/class/net/quorate ]] ||
    ip link add quorate address "$(mac_of "$address")" mtu $pod_mtu type vxlan id $protocol dstport 8472 local "$address" nolearning
  ip address replace "${own%/*}/32" dev quorate
  ip link set quorate up
}

for block in "${!nodes[@]}"; do
  node=${nodes[$block]}
  if [[ $tunnel == auto && $(ip -4 route get "$node") != *" via "* ]]; then
    ip route replace "$block" via "$node" dev "$device" src "$address" proto $protocol
  else
    ((pod_mtu < mtu)) || open_tunnel
    ip neighbour replace "${block%/*}" lladdr "$(mac_of "$node")" dev quorate nud permanent
    bridge fdb replace "$(mac_of "$node")" dev quorate dst "$node"
    ip route replace "$block" via "${block%/*}" dev quorate onlink proto $protocol
  fi
done
while read -r block _; do
  [[ ${nodes[$block]:-} ]] || ip route del "$block" proto $protocol
done < <(ip -4 route show proto $protocol)

# Arguments: TABLE, -A or -I, and a rule.
rule() { iptables -w -t "$1" -C "${@:3}" -m comment --comment quorate 2>/dev/null || iptables -w -t "$1" "${@:2}" -m comment --comment quorate; }

# Only nodes and pods may dial a pod or a cluster IP, or use the tunnel. The mangle table comes before any ACCEPT of
# kube-proxy's, and before a NodePort's, a hostPort's or a load balancer's address is translated, so those pass.
only_nodes=CNI-QUORATE-NODES
{
  printf '*mangle\n:%s - [0:0]\n' $only_nodes
  for node in "$address" "${nodes[@]}"; do echo "-A $only_nodes -s $node -j RETURN"; done
  printf -- '-A %s -j DROP\nCOMMIT\n' $only_nodes
} | iptables-restore -w --noflush
for range in "$pods" "$services"; do
  rule mangle -A PREROUTING ! -i lo ! -s "$pods" -d "$range" -m conntrack ! --ctstate ESTABLISHED,RELATED -j $only_nodes
done
if [[ -e /sys/class/net/quorate ]]; then rule mangle -A INPUT -p udp --dport 8472 -j $only_nodes; fi

# A firewall that opens the API to the nodes' addresses would shut out this node's own pods, which are not masqueraded.
rule filter -I INPUT -i veth+ -s "$pods" -p tcp --dport 6443 -j ACCEPT
# After a boot, a pod may dial a Service before kube-proxy has written its rules. Forwarded, that connection would be
# tracked as it is, and hang for 30 s. Dropped, its next packet meets the rules.
rule filter -A FORWARD -s "$pods" -d "$services" -j DROP
# Nothing outside the cluster has a route back to a pod. And a host's firewall may forward nothing by default.
rule nat -A POSTROUTING -s "$pods" ! -d "$pods" -j MASQUERADE
rule filter -A FORWARD -s "$pods" -j ACCEPT
rule filter -A FORWARD -d "$pods" -j ACCEPT

template=$(</etc/quorate/cni.json)
config=${template/POD_BLOCK/$own}
config=${config/\"DEVICE_MTU\"/$pod_mtu}
target=/etc/cni/net.d/10-quorate.conflist
if [[ ! -f $target || $(<"$target") != "$config" ]]; then
  mkdir -p "${target%/*}"
  echo "$config" >"$target.new"
  mv "$target.new" "$target"
fi
