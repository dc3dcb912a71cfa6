# shellcheck shell=bash
# Follows ctr.sh, and precedes each script that runs etcd or its tools outside Kubernetes, with no network.
# Takes the first three arguments: IMAGE DATA_FOLDER ANSWER_WITHIN. The container sees DATA_FOLDER/work as /work.
image=$1 data=$2 within=$3 work=$2/work task=quorate-etcd
mount=(--mount "type=bind,src=$work,dst=/work,options=rbind:rw")
shift 3

discard() {
  ctr tasks rm --force $task &>/dev/null || true
  ctr containers rm $task &>/dev/null || true
}

open_work() {
  [[ $(ctr images list -q "name==$image") ]] || ctr images pull "$image" >/dev/null
  if [[ -d $work ]]; then discard; fi
  rm -rf "$work"
  install -d -m 700 "$data" "$work"
}

etcdctl() { ctr tasks exec --exec-id "ctl-$RANDOM$RANDOM" $task etcdctl "$@" </dev/null; }

# Kubernetes' images of etcd 3.5 lack etcdutl, and there etcdctl does the same.
snapshot_tool() {
  ctr run --rm "${mount[@]}" "$image" $task etcdutl snapshot "$@" </dev/null 2>"$work/tool.log" && return
  if [[ $(<"$work/tool.log") != *"executable file not found"* ]]; then cat "$work/tool.log" >&2 && return 1; fi
  discard
  ctr run --rm "${mount[@]}" "$image" $task etcdctl snapshot "$@" </dev/null
}

revision_in() {
  [[ $(snapshot_tool status "$1" --write-out json) =~ \"revision\":([0-9]+) ]] && echo "${BASH_REMATCH[1]}"
}

# Starts etcd on /work/etcd, and returns once it answers, by when its membership is committed to its log.
start_etcd() {
  ctr run --detach --log-uri "file://$work/log" "${mount[@]}" "$image" $task etcd --data-dir /work/etcd \
    --listen-peer-urls http://127.0.0.1:2380 --listen-client-urls http://127.0.0.1:2379 \
    --advertise-client-urls http://127.0.0.1:2379 --heartbeat-interval 10 --election-timeout 50 "$@"
  for _ in {1..600}; do
    etcdctl get health --command-timeout "$within" &>/dev/null && return
    [[ $(ctr tasks list) =~ $task\ +[0-9]+\ +RUNNING ]] || break
  done
  cat "$work/log" >&2
  discard
  return 1
}

install_work() {
  discard
  mv "$work/etcd/member" "$data/"
  rm -rf "$work"
  sync "$data"
}
