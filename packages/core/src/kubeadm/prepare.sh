# shellcheck shell=bash
# Arguments: CONFIG VERSION ROLE. Writes a server's manifests and stages them, until what each needs is running.
set -euo pipefail
version=$(kubeadm version -o short)
if [[ $version != "$2" ]]; then
  echo "error: it has Kubernetes $version, and the cluster has $2" >&2
  exit 1
fi
mkdir -p /etc/kubernetes/manifests /etc/quorate/staged
if [[ $3 == server ]]; then
  kubeadm init phase control-plane all --config "$1"
  mv /etc/kubernetes/manifests/kube-*.yaml /etc/quorate/staged/
fi
