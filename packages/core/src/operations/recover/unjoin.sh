# shellcheck shell=bash
# Resets a node so that it joins again. With the manifests gone, a reboot cannot bring back the old control plane.
set -euo pipefail
rm -f /etc/kubernetes/manifests/{etcd,kube-apiserver,kube-controller-manager,kube-scheduler}.yaml
rm -f /etc/quorate/marks/{balancer,certificates,prepared,kubelet,joined,rolling}
sync -f /etc
