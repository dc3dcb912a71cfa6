# shellcheck shell=bash disable=SC2154
# Follows offline-etcd.sh. Prints the revision of $1: a snapshot, or the database of a stopped member.
find_tool
open_work
ln "$1" "$work/db"
revision_in /work/db
rm -rf "$work"
