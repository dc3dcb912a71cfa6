#!/bin/bash
# Quorate's pod network: the ptp plugin on this node, and a route to the pods of each other node.
# Arguments: this node's IPv4 address, the ranges of all pods, when to tunnel (auto or always), and the ranges of Services.
# watch.sh runs it several times a minute, so it starts few processes, and changes nothing that is in place.
set -euo pipefail
end=$1 tunnel=$3
IFS=, read -ra pod_ranges <<<"$2"
IFS=, read -ra service_ranges <<<"$4"
protocol=177 # marks Quorate's routes
only_nodes=CNI-QUORATE-NODES

# Sets `device` and `mtu` to those of the link that has this address.
find_link() {
  read -r _ device _ < <(ip -o address show up to "$1") || { echo "error: no link that is up has $1" >&2 && exit 1; }
  mtu=$(<"/sys/class/net/$device/mtu")
}
find_link "$end"
pod_mtu=$mtu tunnel_mtu=$((mtu - 50))

# Changes a setting under /proc/sys, and notes its value for /etc/quorate/uninstall.
set_noted() {
  local note
  note="$1 $(<"/proc/sys/$1")"
  grep -qsxF "$note" /etc/quorate/sysctls || echo "$note" >>/etc/quorate/sysctls
  echo "$2" >"/proc/sys/$1"
}

# A link that forwards drops the routes that routers have advertised, and ignores them from then on, unless accept_ra is 2.
forward_ipv6() {
  local link
  [[ $(</proc/sys/net/ipv6/conf/all/forwarding) == 0 ]] || return 0
  for link in /proc/sys/net/ipv6/conf/*; do
    [[ ${link##*/} != @(all|default|lo|quorate|veth*) && $(<"$link/accept_ra")$(<"$link/forwarding") == 10 ]] || continue
    set_noted "${link#/proc/sys/}/accept_ra" 2
  done
  set_noted net/ipv6/conf/all/forwarding 1
}

# Sets `mac`. Each end of the tunnel has a hardware address made from its node's, so none needs to be learnt.
# shellcheck disable=SC2086
mac_of() { printf -v mac '0a:51:%02x:%02x:%02x:%02x' ${1//./ }; }

# One tunnel, between the nodes' IPv4 addresses, carries both families.
open_tunnel() {
  mac_of "$end"
  [[ -e /sys/class/net/quorate ]] ||
    ip link add quorate address "$mac" mtu $tunnel_mtu type vxlan id $protocol dstport 8472 local "$end" nolearning
  changes+=("address replace ${own%/*}/$bits dev quorate $at_once" "link set quorate up")
}

# Arguments: BLOCK GATEWAY DEVICE OPTIONS. Replacing an IPv6 route with itself would wake the watch again.
route() { [[ $routes == *$'\n'"$1 via $2 dev $3 "* ]] || changes+=("route replace $1 via $2 dev $3 $4 proto $protocol"); }

route_pods() {
  local block node paths routes opened=''
  routes=$'\n'$(ip -$family route show proto $protocol)
  paths=$'\n'$(for node in "${nodes[@]}"; do echo "route get $node"; done | ip -$family -force -batch - || true)
  paths=${paths// from ::/}
  for block in "${!nodes[@]}"; do
    node=${nodes[$block]}
    if [[ $tunnel == auto && $paths != *$'\n'"$node via "* ]]; then
      route "$block" "$node" "$device" "src $address"
    else
      [[ $opened ]] || open_tunnel
      opened=yes
      mac_of "${ends[$block]}"
      peers+=("fdb replace $mac dev quorate dst ${ends[$block]}")
      changes+=("neighbour replace ${block%/*} lladdr $mac dev quorate nud permanent")
      route "$block" "${block%/*}" quorate onlink
    fi
  done
  while read -r block _; do
    [[ ! $block || ${nodes[$block]:-} ]] || changes+=("route del $block proto $protocol")
  done <<<"$routes"
}

# Arguments: TABLE, -A or -I, CHAIN, and a rule. With -A, it goes before any rule that drops or rejects all that is left.
rule() {
  local table=$1 place=("$2" "$3") spec=("${@:4}" -m comment --comment quorate) line number=0
  local closing='^-A [A-Z]+ (-m comment --comment ("[^"]*"|[^ ]+) )?-j (DROP|REJECT)'
  if $tables -w -t "$table" -C "$3" "${spec[@]}" 2>/dev/null; then return; fi
  # The listing begins with the chain's policy, so lines count from 0.
  while [[ ${place[0]} == -A ]] && read -r line; do
    if [[ $line =~ $closing ]]; then place=(-I "$3" "$number"); fi
    number=$((number + 1))
  done < <($tables -w -t "$table" -S "$3")
  $tables -w -t "$table" "${place[@]}" "${spec[@]}"
}

# Writes the chain that drops all but these sources, which are spelt as iptables lists them.
admit_only() {
  local wanted
  printf -v wanted -- "-A $only_nodes -s %s -j RETURN\n" "$@"
  wanted+="-A $only_nodes -j DROP"
  [[ $($tables -w -t mangle -S $only_nodes 2>/dev/null) == "-N $only_nodes"$'\n'"$wanted" ]] ||
    printf '*mangle\n:%s - [0:0]\n%s\nCOMMIT\n' $only_nodes "$wanted" | $tables-restore -w --noflush
}

guard_pods() {
  # Only nodes and pods may dial a pod or a cluster IP. The mangle table comes before any ACCEPT of kube-proxy's, and
  # before a NodePort's, a hostPort's or a load balancer's address is translated, so those pass.
  admit_only "$address/$bits" "${nodes[@]/%//$bits}" "${neighbours[@]}"
  for range in "$pods" "$services"; do
    rule mangle -A PREROUTING ! -i lo ! -s "$pods" -d "$range" -m conntrack ! --ctstate ESTABLISHED,RELATED -j $only_nodes
  done
  # A firewall that opens the API to the nodes' addresses would shut out this node's own pods, which are not masqueraded.
  rule filter -I INPUT -i veth+ -s "$pods" -p tcp --dport 6443 -j ACCEPT
  # After a boot, a pod may dial a Service before kube-proxy has written its rules. Forwarded, that connection would be
  # tracked as it is, and hang for 30 s. Dropped, its next packet meets the rules. In the filter table,
  # kube-router would accept it first.
  rule mangle -A FORWARD -s "$pods" -d "$services" -j DROP
  # Nothing outside the cluster has a route back to a pod. And a host's firewall may forward nothing by default.
  rule nat -A POSTROUTING -s "$pods" ! -d "$pods" -j MASQUERADE
  rule filter -A FORWARD -s "$pods" -j ACCEPT
  rule filter -A FORWARD -d "$pods" -j ACCEPT
}

changes=() peers=()
for index in "${!pod_ranges[@]}"; do
  pods=${pod_ranges[index]} services=${service_ranges[index]}
  if [[ $pods == *:* ]]; then
    # A pod asks after its gateway from its link-local address.
    family=6 bits=128 tables=ip6tables written='*:*' at_once=nodad neighbours=("fe80::/10 -i veth+")
    forward_ipv6
  else
    family=4 bits=32 tables=iptables written='*.*' at_once='' neighbours=()
    echo 1 >/proc/sys/net/ipv4/ip_forward
  fi
  declare -A nodes=() ends=()
  while read -r block node node_end; do
    # shellcheck disable=SC2053
    [[ $block == $written ]] || continue
    if [[ ${node_end:=$node} == "$end" ]]; then own=$block address=$node; else nodes[$block]=$node ends[$block]=$node_end; fi
  done </etc/quorate/routes
  find_link "$address"
  pod_mtu=$((mtu < pod_mtu ? mtu : pod_mtu))
  route_pods
  guard_pods
done

# Only nodes may use the tunnel, which opens once it is guarded.
if [[ -e /sys/class/net/quorate ]]; then
  tables=iptables
  [[ $2 == *.* ]] || admit_only "$end/32" "${ends[@]/%//32}"
  rule mangle -A INPUT -p udp --dport 8472 -j $only_nodes
fi
if ((${#peers[@]} > 0)); then
  pod_mtu=$((tunnel_mtu < pod_mtu ? tunnel_mtu : pod_mtu))
  printf '%s\n' "${peers[@]}" | bridge -batch -
fi
# Each change is tried, so a node that is out of reach holds up no other's route.
printf '%s\n' "${changes[@]}" | ip -force -batch -

# Another pod network may have set the file aside for its own, and a watch would fight it.
[[ ! ${WATCHING:-} ]] || exit 0
template=$(</etc/quorate/cni.json)
config=${template/\"DEVICE_MTU\"/$pod_mtu}
target=/etc/cni/net.d/10-quorate.conflist
if [[ ! -f $target || $(<"$target") != "$config" ]]; then
  mkdir -p "${target%/*}"
  echo "$config" >"$target.new"
  mv "$target.new" "$target"
fi
