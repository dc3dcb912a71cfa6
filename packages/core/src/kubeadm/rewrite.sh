# shellcheck shell=bash
# Arguments: CONFIG FIRST_CERTIFICATE CURRENT_CERTIFICATE KEPT PHASE...
# On a halted node, writes again what kubeadm makes from CONFIG. KEPT are the paths that stay as earlier.sh found them.
set -euo pipefail
ln -sfn "$2" "$3"
systemctl reset-failed kubelet 2>/dev/null || true
for phase in "${@:5}"; do
  # shellcheck disable=SC2086
  kubeadm init phase $phase --config "$1"
done
for path in $4; do tar -x -p -f /var/lib/quorate/earlier.tar -C / "${path#/}"; done
# It comes last, since it starts the kubelet.
if [[ $4 != */var/lib/kubelet/* ]]; then kubeadm init phase kubelet-start --config "$1"; fi
