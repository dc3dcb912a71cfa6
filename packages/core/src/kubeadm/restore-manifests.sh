# shellcheck shell=bash
# Arguments: CONFIG COMPONENT... Puts back each missing static pod manifest, and leaves the others unchanged.
set -euo pipefail
for component in "${@:2}"; do
  staged=/etc/quorate/staged/$component.yaml
  if [[ -f /etc/kubernetes/manifests/$component.yaml ]]; then
    continue
  elif [[ -f $staged ]]; then
    mv "$staged" /etc/kubernetes/manifests/
  elif [[ $component == etcd ]]; then
    kubeadm init phase etcd local --config "$1"
  else
    kubeadm init phase control-plane "${component#kube-}" --config "$1"
  fi
done
