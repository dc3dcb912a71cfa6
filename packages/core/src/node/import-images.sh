# shellcheck shell=bash
# Gives containerd the images of the unpacked bundle.
set -euo pipefail
before=$'\n'$(ctr -n k8s.io images list -q)$'\n'
for image in /var/lib/quorate/bundle/images/*; do ctr -n k8s.io images import --no-unpack "$image" >/dev/null; done
# Pins the bundle's images: with no registry, one that the kubelet collected could not be pulled again. Not the user's.
for image in $(ctr -n k8s.io images list -q); do
  if [[ ! -f /etc/quorate/marks/joined || $before != *$'\n'"$image"$'\n'* || $image == registry.k8s.io/* ]]; then
    ctr -n k8s.io images label "$image" io.cri-containerd.pinned=pinned >/dev/null
  fi
done
