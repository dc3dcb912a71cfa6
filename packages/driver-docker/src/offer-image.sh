# shellcheck shell=bash
# Arguments: ID=NAME COMMAND... Runs in a mount namespace of its own. Passes an image's archive on to the command, and leaves
# a copy in the inbox of the image cache, for the next new node to add. See share-images.sh.
set -euo pipefail
inbox=/quorate-image-cache/inbox
[[ -d $inbox ]] || exec "${@:2}"
mount -o remount,bind,rw "${inbox%/*}"
copy=$(mktemp -p $inbox)
trap 'rm -f "$copy"' EXIT
# The command may end before the archive's last padding.
tee -p "$copy" | "${@:2}"
# Another node may have taken the copy for the leftover of a killed one.
mv "$copy" "$inbox/$1.tar" || true
