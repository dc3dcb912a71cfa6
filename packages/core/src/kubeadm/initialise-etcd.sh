# shellcheck shell=bash
# Arguments: IMAGE DATA_FOLDER NAME PEER_URL CLUSTER_ID ANSWER_WITHIN
# Makes the first member's data by running etcd once, with no network. No manifest then needs the right to do so.
set -euo pipefail
image=$1 data=$2 within=$6 task=quorate-initialise-etcd
[[ -d $data/member ]] && exit 0

ctr() { command ctr -n k8s.io "$@"; }
discard() {
  ctr tasks rm --force $task &>/dev/null || true
  ctr containers rm $task &>/dev/null || true
}

# kindest/node picks another snapshotter on ZFS and under rootless engines.
if [[ $(cat /etc/containerd/config.toml 2>/dev/null) =~ snapshotter\ =\ [\"\']([a-z-]+) ]]; then
  export CONTAINERD_SNAPSHOTTER=${BASH_REMATCH[1]}
fi
[[ $(ctr images list -q "name==$image") ]] || ctr images pull "$image" >/dev/null

if [[ -d $data/first ]]; then discard; fi
rm -rf "$data/first"
install -d -m 700 "$data" "$data/first"
ctr run --detach --log-uri "file://$data/first/log" --mount "type=bind,src=$data/first,dst=/data,options=rbind:rw" \
  "$image" $task etcd --data-dir /data/etcd --name "$3" --initial-advertise-peer-urls "$4" --initial-cluster "$3=$4" \
  --initial-cluster-token "$5" --listen-peer-urls http://127.0.0.1:2380 --listen-client-urls http://127.0.0.1:2379 \
  --advertise-client-urls http://127.0.0.1:2379 --heartbeat-interval 10 --election-timeout 50

# Healthy means that it has written its membership through its own log.
healthy() { ctr tasks exec --exec-id "health-$1" $task etcdctl endpoint health --command-timeout "$within" &>/dev/null; }
for try in {1..120}; do
  if healthy "$try"; then
    discard
    mv "$data/first/etcd/member" "$data/"
    rm -rf "$data/first"
    sync "$data"
    exit 0
  fi
  [[ $(ctr tasks list) =~ $task\ +[0-9]+\ +RUNNING ]] || break
done
cat "$data/first/log" >&2
discard
exit 1
