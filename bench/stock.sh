#!/usr/bin/env bash
# Stock kubeadm in containers, which start together.
# Arguments: NODE_IMAGE BALANCER_IMAGE SERVERS AGENTS FIRST LAST. It adds the nodes from FIRST to LAST, of which the
# servers come first. With no arguments, it removes what earlier runs made.
set -euo pipefail
# shellcheck source=bench/stock-steps.sh
source "$(dirname "$0")/stock-steps.sh"
name=quorate-bench-stock net=172.30.0

if (($# == 0)); then
  docker ps -aq --filter "label=$name" | while read -r id; do docker rm -fv "$id"; done
  docker network prune -f --filter "label=$name"
  exit
fi >/dev/null
servers=$3 nodes=$(($3 + $4)) first=$5 last=$6

balancer() {
  config="defaults
  mode tcp
  timeout connect 500ms
  timeout client 1h
  timeout server 1h
  option redispatch 1
listen api
  bind :6443
  maxconn 2000
  option httpchk GET /readyz
  default-server check check-ssl verify none inter 500ms fastinter 250ms rise 2 fall 2
$(for i in $(seq "$servers"); do echo "  server s$i $net.1$i:6443"; done)"
  docker create --name $name-balancer --label $name --network $name --ip $net.2 --entrypoint haproxy "$1" -db -f /haproxy.cfg
  echo "$config" >"$work/haproxy.cfg"
  docker cp --quiet "$work/haproxy.cfg" $name-balancer:/
  docker start $name-balancer
}

name_of() { if (($1 > servers)); then echo "$name-agent-$(($1 - servers))"; else echo "$name-server-$1"; fi; }

on() { docker exec -i "$(name_of "$1")" "${@:2}"; }

machine() {
  local node
  node=$(name_of "$1")
  docker run -dt --name "$node" --hostname "$node" --label $name --network $name --ip "$net.1$1" \
    --privileged --cgroupns private --sysctl net.ipv4.ip_forward=1 --tmpfs /run --tmpfs /tmp -v /var \
    -v /lib/modules:/lib/modules:ro "$2"
  grep -q 'Reached target .*Multi-User System' < <(timeout 120 docker logs -f "$node" 2>/dev/null)
  configure "$1" $net.2
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The token and the certificates' key stay with the network, for a later run that grows the cluster.
if ((first == 1)); then
  docker network create --label $name --label "secret=$(new_secret)" --subnet $net.0/24 $name
  beside balancer "$2"
fi
secret=$(docker network inspect --format '{{.Labels.secret}}' $name)
for i in $(seq "$first" "$last"); do beside machine "$i" "$1"; done
await_all
start_nodes "$first" "$last"
