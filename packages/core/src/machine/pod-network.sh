#!/bin/bash
# Quorate's pod network: the ptp plugin on this node, and a route to the pods of each other node.
# Arguments: this node's address, and the range of all pods. It runs at each boot and whenever the nodes change.
set -euo pipefail
address=$1 pods=$2

echo 1 >/proc/sys/net/ipv4/ip_forward
read -r _ device _ < <(ip -4 -o address show to "$address")
while read -r block node; do
  if [[ $node == "$address" ]]; then own=$block; else ip route replace "$block" via "$node" dev "$device"; fi
done </etc/quorate/routes

# Nothing outside the cluster has a route back to a pod.
masquerade=(POSTROUTING -s "$pods" ! -d "$pods" -m comment --comment quorate -j MASQUERADE)
iptables -w -t nat -C "${masquerade[@]}" 2>/dev/null || iptables -w -t nat -A "${masquerade[@]}"

template=$(</etc/quorate/cni.json)
config=${template/POD_BLOCK/$own}
config=${config/\"DEVICE_MTU\"/$(<"/sys/class/net/$device/mtu")}
target=/etc/cni/net.d/10-quorate.conflist
if [[ ! -f $target || $(<"$target") != "$config" ]]; then
  mkdir -p "${target%/*}"
  echo "$config" >"$target.new"
  mv "$target.new" "$target"
fi
