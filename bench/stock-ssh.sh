#!/usr/bin/env bash
# Stock kubeadm on the lab's three hosts, which are prepared together. The first is the endpoint, so it needs no balancer.
# Arguments: SSH_CONFIG BUNDLE
set -euo pipefail
# shellcheck source=bench/stock-steps.sh
source "$(dirname "$0")/stock-steps.sh"
config=$1 bundle=$2 servers=3 nodes=3 net=192.168.77 secret=$(new_secret)

on() { ssh -F "$config" -o ControlMaster=auto -o ControlPath="$config-%n" -o ControlPersist=60 "host$1" sudo "${@:2}"; }

prepare() {
  on "$1" dd of=/var/bundle.tar bs=1M status=none <"$bundle"
  # shellcheck disable=SC2016
  cat "$here/../lab/install-by-hand.sh" - <<<'for image in images/*; do ctr -n k8s.io images import --no-unpack "$image"; done' | on "$1" bash
  configure "$1" $net.11
}

for i in 1 2 3; do beside prepare $i; done
await_all
start_nodes 1 3
