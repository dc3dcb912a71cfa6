#!/usr/bin/env bash
# Upgrades the three servers that stock.sh has made, as kubeadm's guide does. All get the bundle first, and together.
# Arguments: BUNDLE VERSION
# shellcheck disable=SC2016
set -euo pipefail
# shellcheck source=bench/stock-steps.sh
source "$(dirname "$0")/stock-steps.sh"
bundle=$1 version=$2 server=quorate-bench-stock-server

on() { docker exec -i "$server-$1" "${@:2}"; }

stage() {
  on "$1" bash -ec 'mkdir /var/bundle && cd /var/bundle && tar -x
    for image in images/*; do ctr -n k8s.io images import --no-unpack "$image"; done
    install bin/kubeadm /usr/local/bin/' <"$bundle"
}

for i in 1 2 3; do beside stage $i; done
await_all
for i in 1 2 3; do
  if ((i == 1)); then upgrade=(apply "$version" --yes); else upgrade=(node); fi
  # The lab's two minors have the same CoreDNS, which is newer than kubeadm knows.
  on $i kubeadm upgrade "${upgrade[@]}" --skip-phases addon/coredns \
    --ignore-preflight-errors SystemVerification,CoreDNSUnsupportedPlugins,CoreDNSMigration
  on $i "${admin[@]}" drain $server-$i --ignore-daemonsets
  on $i bash -ec 'install /var/bundle/bin/{kubelet,kubectl} /usr/local/bin/ && systemctl restart kubelet'
  on $i "${admin[@]}" uncordon $server-$i
done
on 1 "${admin[@]}" wait nodes --all --for "jsonpath={.status.nodeInfo.kubeletVersion}=$version" --timeout 4m
on 1 "${admin[@]}" -n kube-system rollout status daemonset/kube-proxy --timeout 4m
