# shellcheck shell=bash
# Arguments: CONFIG FIRST_CERTIFICATE CURRENT_CERTIFICATE KEPT PHASE...
# On a halted node, rewrites kubeadm's files from CONFIG. The paths in KEPT are restored from backup-files.sh's backup.
set -euo pipefail
# Whatever is newer than this in etcd's data was written under the new manifest. A second run must not move it.
[[ -f /var/lib/quorate/halted ]] || touch /var/lib/quorate/halted
ln -sfn "$2" "$3"
systemctl reset-failed kubelet 2>/dev/null || true
for phase in "${@:5}"; do
  # shellcheck disable=SC2086
  kubeadm init phase $phase --config "$1"
done
for path in $4; do tar -x -p -f /var/lib/quorate/earlier.tar -C / "${path#/}"; done
# This phase comes last, since it starts the kubelet.
if [[ $4 != */var/lib/kubelet/* ]]; then kubeadm init phase kubelet-start --config "$1"; fi
