# shellcheck shell=bash
# Arguments: COMPONENT... Moves their staged manifests to where the kubelet runs them.
set -euo pipefail
for component; do
  staged=/etc/quorate/staged/$component.yaml
  if [[ -f $staged ]]; then mv "$staged" /etc/kubernetes/manifests/; fi
done
