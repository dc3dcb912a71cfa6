# shellcheck shell=bash
# Prepares a hand-built host's own programs, instead of installing a bundle.
set -euo pipefail
mkdir -p /etc/quorate/marks
kubeadm version -o short >/etc/quorate/marks/binaries
systemctl start containerd
