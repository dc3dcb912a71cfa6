# shellcheck shell=bash
# Gives up the floating address, and has the kubelet end all of the control plane but etcd.
if [[ -f /etc/systemd/system/quorate-vip.service ]]; then systemctl --quiet disable --now quorate-vip; fi
rm -f /etc/kubernetes/manifests/kube-{apiserver,controller-manager,scheduler}.yaml
