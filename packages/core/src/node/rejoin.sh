# shellcheck shell=bash
# Readies the programs that a hand-built host came with, in place of a bundle's.
set -euo pipefail
mkdir -p /etc/quorate/marks
kubeadm version -o short >/etc/quorate/marks/binaries
systemctl start containerd
