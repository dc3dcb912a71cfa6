# shellcheck shell=bash
# Makes a node take the steps of a join again. Without their manifests, no reboot brings back the old control plane.
set -euo pipefail
rm -f /etc/kubernetes/manifests/{etcd,kube-apiserver,kube-controller-manager,kube-scheduler}.yaml
rm -f /etc/quorate/marks/{balancer,certificates,prepared,kubelet,joined,rolling}
sync -f /etc
