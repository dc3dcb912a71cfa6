# shellcheck shell=bash
# Follows ctr.sh. Pins those of the named images that the node has. Then lists the images that are pinned: those of the
# bundles, and those that were pinned here.
for image; do
  [[ ! $(ctr images list -q "name==\"$image\"") ]] || ctr images label "$image" io.cri-containerd.pinned=pinned >/dev/null
done
ctr images list -q 'labels."io.cri-containerd.pinned"==pinned'
