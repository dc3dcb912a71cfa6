#!/bin/bash
# Quorate's pod network: the ptp plugin on this node, and a route to the pods of each other node.
# Arguments: this node's address, the range of all pods, when to tunnel (auto or always), and the range of Services.
# watch.sh runs it several times a minute, so it starts few processes, and changes nothing that is in place.
set -euo pipefail
address=$1 pods=$2 tunnel=$3 services=$4
protocol=177 # marks Quorate's routes

echo 1 >/proc/sys/net/ipv4/ip_forward
read -r _ device _ < <(ip -4 -o address show up to "$address") || { echo "error: no link that is up has $address" >&2 && exit 1; }
mtu=$(<"/sys/class/net/$device/mtu") pod_mtu=$mtu
declare -A nodes=()
while read -r block node; do
  if [[ $node == "$address" ]]; then own=$block; else nodes[$block]=$node; fi
done </etc/quorate/routes

# Sets `mac`. Each end of the tunnel has a hardware address made from its node's, so none needs to be learnt.
# shellcheck disable=SC2086
mac_of() { printf -v mac '0a:51:%02x:%02x:%02x:%02x' ${1//./ }; }

open_tunnel() {
  pod_mtu=$((mtu - 50))
  mac_of "$address"
  [[ -e /sys/class/net/quorate ]] ||
    ip link add quorate address "$mac" mtu $pod_mtu type vxlan id $protocol dstport 8472 local "$address" nolearning
  changes+=("address replace ${own%/*}/32 dev quorate" "link set quorate up")
}

changes=() peers=()
paths=$'\n'$(for node in "${nodes[@]}"; do echo "route get $node"; done | ip -4 -force -batch - || true)
for block in "${!nodes[@]}"; do
  node=${nodes[$block]}
  if [[ $tunnel == auto && $paths != *$'\n'"$node via "* ]]; then
    changes+=("route replace $block via $node dev $device src $address proto $protocol")
  else
    ((pod_mtu < mtu)) || open_tunnel
    mac_of "$node"
    peers+=("fdb replace $mac dev quorate dst $node")
    changes+=("neighbour replace ${block%/*} lladdr $mac dev quorate nud permanent")
    changes+=("route replace $block via ${block%/*} dev quorate onlink proto $protocol")
  fi
done
while read -r block _; do
  [[ ${nodes[$block]:-} ]] || changes+=("route del $block proto $protocol")
done < <(ip -4 route show proto $protocol)

# Arguments: TABLE, -A or -I, CHAIN, and a rule. With -A, it goes before any rule that drops or rejects all that is left.
rule() {
  local table=$1 place=("$2" "$3") spec=("${@:4}" -m comment --comment quorate) line number=0
  local closing='^-A [A-Z]+ (-m comment --comment ("[^"]*"|[^ ]+) )?-j (DROP|REJECT)'
  if iptables -w -t "$table" -C "$3" "${spec[@]}" 2>/dev/null; then return; fi
  # The listing begins with the chain's policy, so lines count from 0.
  while [[ ${place[0]} == -A ]] && read -r line; do
    if [[ $line =~ $closing ]]; then place=(-I "$3" "$number"); fi
    number=$((number + 1))
  done < <(iptables -w -t "$table" -S "$3")
  iptables -w -t "$table" "${place[@]}" "${spec[@]}"
}

# Only nodes and pods may dial a pod or a cluster IP, or use the tunnel. The mangle table comes before any ACCEPT of
# kube-proxy's, and before a NodePort's, a hostPort's or a load balancer's address is translated, so those pass.
only_nodes=CNI-QUORATE-NODES
printf -v wanted -- "-A $only_nodes -s %s/32 -j RETURN\n" "$address" "${nodes[@]}"
wanted+="-A $only_nodes -j DROP"
[[ $(iptables -w -t mangle -S $only_nodes 2>/dev/null) == "-N $only_nodes"$'\n'"$wanted" ]] ||
  printf '*mangle\n:%s - [0:0]\n%s\nCOMMIT\n' $only_nodes "$wanted" | iptables-restore -w --noflush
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

# The tunnel opens only once it is guarded. Each change is tried, so a node that is out of reach holds up no other's route.
if ((${#peers[@]} > 0)); then printf '%s\n' "${peers[@]}" | bridge -batch -; fi
printf '%s\n' "${changes[@]}" | ip -4 -force -batch -

# Another pod network may have set the file aside for its own, and a watch would fight it.
[[ ! ${WATCHING:-} ]] || exit 0
template=$(</etc/quorate/cni.json)
config=${template/POD_BLOCK/$own}
config=${config/\"DEVICE_MTU\"/$pod_mtu}
target=/etc/cni/net.d/10-quorate.conflist
if [[ ! -f $target || $(<"$target") != "$config" ]]; then
  mkdir -p "${target%/*}"
  echo "$config" >"$target.new"
  mv "$target.new" "$target"
fi
