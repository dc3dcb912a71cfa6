#!/usr/bin/env bash
# kubeadm's documented procedure for three servers, done well: machines start together, and nothing sleeps.
# Arguments: NODE_IMAGE BALANCER_IMAGE. With none, it removes what an earlier run made.
set -euo pipefail
here=$(dirname "$0") name=quorate-bench-stock net=172.30.0

if (($# == 0)); then
  docker ps -aq --filter "label=$name" | while read -r id; do docker rm -fv "$id"; done
  docker network prune -f --filter "label=$name"
  exit
fi >/dev/null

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
$(for i in 1 2 3; do echo "  server s$i $net.1$i:6443"; done)"
  docker create --name $name-balancer --label $name --network $name --ip $net.2 --entrypoint haproxy "$1" -db -f /haproxy.cfg
  echo "$config" >"$work/haproxy.cfg"
  docker cp --quiet "$work/haproxy.cfg" $name-balancer:/
  docker start $name-balancer
}

server() {
  docker run -dt --name "$name-server-$1" --hostname "$name-server-$1" --label $name --network $name --ip "$net.1$1" \
    --privileged --cgroupns private --sysctl net.ipv4.ip_forward=1 --tmpfs /run --tmpfs /tmp -v /var \
    -v /lib/modules:/lib/modules:ro "$2"
  grep -q 'Reached target .*Multi-User System' < <(timeout 120 docker logs -f "$name-server-$1" 2>/dev/null)
  docker exec -i "$name-server-$1" bash -s "$1" $net "$token" "$key" <"$here/stock-node.sh"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
key=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
token=$(od -An -N11 -tx1 /dev/urandom | tr -d ' \n' | sed 's/....../&./')

docker network create --label $name --subnet $net.0/24 $name
balancer "$2" &
jobs=($!)
for i in 1 2 3; do
  server $i "$1" &
  jobs+=($!)
done
for job in "${jobs[@]}"; do wait "$job"; done

docker exec $name-server-1 kubeadm init --config /kubeadm.yaml --upload-certs --skip-token-print --skip-certificate-key-print
for i in 2 3; do docker exec $name-server-$i kubeadm join --config /kubeadm.yaml; done
