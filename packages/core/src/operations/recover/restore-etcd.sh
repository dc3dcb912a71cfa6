# shellcheck shell=bash disable=SC2154
# Follows offline-etcd.sh. Arguments: NAME PEER_URL TOKEN KEPT_FOLDER REVISION [SNAPSHOT]
# Makes this server the only member of a new etcd cluster, with the data of SNAPSHOT or else its own.
# The old data is only read, and ends up in KEPT_FOLDER.
kept=$4
find_tool
open_work
if [[ ${6:-} ]]; then
  ln "$6" "$work/snapshot.db"
else
  # The member's last writes may be only in its log. Only etcd can replay that, and without quorum only by force.
  mkdir -m 700 "$work/etcd"
  if [[ -d $kept/member ]]; then cp -a "$kept/member" "$work/etcd/"; else cp -a "$data/member" "$work/etcd/"; fi
  start_etcd --name "$1" --force-new-cluster
  etcdctl snapshot save /work/snapshot.db
  discard
  rm -rf "$work/etcd"
fi

revision=$(revision_in /work/snapshot.db)
snapshot_tool restore /work/snapshot.db --data-dir /work/etcd --name "$1" --initial-advertise-peer-urls "$2" \
  --initial-cluster "$1=$2" --initial-cluster-token "$3" \
  --bump-revision $(($5 > revision ? $5 - revision : 1000000000)) --mark-compacted

# Starting etcd proves that the data can be served. Its alarms were raised by members that no longer exist.
start_etcd --name "$1"
etcdctl alarm disarm

install -d -m 700 "$kept"
if [[ -d $data/member && ! -d $kept/member ]]; then mv "$data/member" "$kept/"; fi
rm -rf "$data/member"
install_work
