# shellcheck shell=bash
# Goes before a script that uses the kubelet's images with `ctr`.
set -euo pipefail

# kindest/node picks another snapshotter on ZFS and under rootless engines.
if [[ $(cat /etc/containerd/config.toml 2>/dev/null) =~ snapshotter\ =\ [\"\']([a-z-]+) ]]; then
  export CONTAINERD_SNAPSHOTTER=${BASH_REMATCH[1]}
fi

ctr() {
  # Without --local, containerd 2 leaves an import to its transfer service, which is slower and unpacks only for overlayfs.
  if [[ "$1 ${2:-}" == "images import" && $(command ctr --version) != *\ ?(v)1.* ]]; then
    set -- images import --local "${@:3}"
  fi
  command ctr -n k8s.io "$@"
}
