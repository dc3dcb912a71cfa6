# shellcheck shell=bash
# Follows ctr.sh. Gives containerd the images of the unpacked bundle.
set -euo pipefail
before=$'\n'$(ctr images list -q)$'\n'
for image in /var/lib/quorate/bundle/images/*; do ctr images import --no-unpack "$image" >/dev/null; done
# Pins the bundle's images: with no registry, one that the kubelet collected could not be pulled again. Not the user's.
for image in $(ctr images list -q); do
  if [[ ! -f /etc/quorate/marks/joined || $before != *$'\n'"$image"$'\n'* || $image == registry.k8s.io/* ]]; then
    ctr images label "$image" io.cri-containerd.pinned=pinned >/dev/null
  fi
done
