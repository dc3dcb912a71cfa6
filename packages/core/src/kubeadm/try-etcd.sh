# shellcheck shell=bash disable=SC2154
# Follows offline-etcd.sh. Arguments: FLAG... Fails unless etcd's image runs here and takes these flags. It sees no data.
open_work
export CONTAINERD_SUPPRESS_DEPRECATION_WARNINGS=1
status=0
said=$(ctr run --rm "$image" "$task" etcd "$@" --version 2>&1 </dev/null) || status=$?
rm -rf "$work"
# The cause comes first, and the usage after it.
((status == 0)) || { echo "error: $image does not start: ${said%%$'\n'*}" >&2 && exit 1; }
