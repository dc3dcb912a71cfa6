# shellcheck shell=bash
# Follows ctr.sh. With an image's name, imports it from standard input. Then lists the images that are pinned: those
# of the bundles, and those that were imported here.
if [[ ${1:-} ]]; then
  ctr images import - >/dev/null
  ctr images label "$1" io.cri-containerd.pinned=pinned >/dev/null
fi
ctr images list -q 'labels."io.cri-containerd.pinned"==pinned'
