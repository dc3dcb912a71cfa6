# shellcheck shell=bash
# Hands the named components' manifests to the kubelet.
set -euo pipefail
for component; do
  staged=/etc/quorate/staged/$component.yaml
  if [[ -f $staged ]]; then mv "$staged" /etc/kubernetes/manifests/; fi
done
