# shellcheck shell=bash
# Goes before a script that uses the kubelet's images with `ctr`.
set -euo pipefail

ctr() { command ctr -n k8s.io "$@"; }

# kindest/node picks another snapshotter on ZFS and under rootless engines.
if [[ $(cat /etc/containerd/config.toml 2>/dev/null) =~ snapshotter\ =\ [\"\']([a-z-]+) ]]; then
  export CONTAINERD_SNAPSHOTTER=${BASH_REMATCH[1]}
fi
