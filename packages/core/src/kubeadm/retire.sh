# shellcheck shell=bash
# Releases the floating address, and has the kubelet stop every control plane component but etcd.
if [[ -f /etc/systemd/system/quorate-vip.service ]]; then systemctl --quiet disable --now quorate-vip; fi
rm -f /etc/kubernetes/manifests/kube-{apiserver,controller-manager,scheduler}.yaml
