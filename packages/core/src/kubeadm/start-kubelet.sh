# shellcheck shell=bash
# Arguments: CONFIG FIRST_CERTIFICATE CURRENT_CERTIFICATE
set -euo pipefail
[[ -e $3 ]] || ln -s "$2" "$3"
systemctl --quiet --no-reload enable kubelet
kubeadm init phase kubelet-start --config "$1"
