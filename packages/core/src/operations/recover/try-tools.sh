# shellcheck shell=bash disable=SC2154
# Follows offline-etcd.sh. Fails unless etcd's image can restore a snapshot.
open_work
usage=$(snapshot_tool restore --help 2>&1) || { echo "$usage" >&2 && exit 1; }
rm -rf "$work"
[[ $usage == *--bump-revision* ]] || { echo "error: $image has no etcdutl that can restore a snapshot" >&2 && exit 1; }
