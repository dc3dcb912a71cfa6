# shellcheck shell=bash
# Follows clear-network.sh and etcd-account.sh. Arguments: etcd's data folder, the proxy's drop-in, and for a host that
# is to join again, the cluster's id.
# Takes a hand-built host out of its cluster. The programs that it came with stay.
set -euo pipefail
shopt -s nullglob
for unit in /etc/systemd/system/quorate-*.service; do
  systemctl --quiet disable --now "${unit##*/}"
  rm "$unit"
done
rm -f "$2"
systemctl daemon-reload
# Only containerd can end the pods.
systemctl start containerd || true
flags=/var/lib/kubelet/kubeadm-flags.env
own_flags=$(cat $flags 2>/dev/null || true)
# Without a kubeconfig, kubeadm does not wait for an API that may be gone. The member has left etcd, or all are going.
kubeadm reset --force --kubeconfig /nonexistent --cri-socket unix:///run/containerd/containerd.sock
systemctl --quiet enable kubelet || true
clear_network
remove_etcd_account
for link in /etc/containerd/certs.d/*; do
  if [[ $(readlink "$link") == /etc/quorate/* ]]; then rm "$link"; fi
done
rm -rf --one-file-system "$1/member" "$1"/kept-* /etc/cni/net.d/10-quorate.conflist /var/{lib,log}/quorate /run/quorate-ipam
# `rejoins` is written before the rest of /etc/quorate is removed, so that an interrupted reset is still recognised.
if [[ ${3:-} ]]; then
  mkdir -p "${flags%/*}"
  echo "$own_flags" >$flags
  echo "$3" >/etc/quorate/rejoins
  sync /etc/quorate/rejoins
  for file in /etc/quorate/*; do [[ $file == */@(rejoins|owner) ]] || rm -rf --one-file-system "$file"; done
else
  rm -rf --one-file-system /etc/quorate
fi
