# shellcheck shell=bash
# Follows ctr.sh, and precedes each script that runs etcd or its tools outside Kubernetes, with no network.
# Takes the first three arguments: IMAGE DATA_FOLDER ANSWER_WITHIN. The container sees DATA_FOLDER/work as /work.
# Standard input: nothing, or a tar archive in base64 of the cluster's registries, for /run/quorate-registries.
image=$1 data=$2 within=$3 work=$2/work task=quorate-etcd
mount=(--mount "type=bind,src=$work,dst=/work,options=rbind:rw")
registries=$(cat)
shift 3

discard() {
  ctr tasks rm --force $task &>/dev/null || true
  ctr containers rm $task &>/dev/null || true
}

# Gets the image $1, unless the machine has it, with the mirrors, CAs, passwords and proxy that the kubelet's pulls have.
# Unlike `ctr images pull`, `ctr content fetch` works alike in every containerd. `ctr run` unpacks the image.
pull() (
  [[ ! $(ctr images list -q "name==$1") ]] || exit 0
  hosts=/run/quorate-registries
  exec 8>"$hosts.lock" && flock 8
  trap 'rm -rf "$hosts"' EXIT
  rm -rf "$hosts" && mkdir -m 700 "$hosts"
  if [[ -d /etc/containerd/certs.d ]]; then cp -rL /etc/containerd/certs.d/. "$hosts" || true; fi
  if [[ $registries ]]; then base64 -d <<<"$registries" | tar -x -m -C /; fi
  while IFS= read -rd '' variable; do
    if [[ ${variable^^} =~ ^(HTTPS?|NO)_PROXY= ]]; then export "${variable?}"; fi
  done <"/proc/$(systemctl show --property MainPID --value containerd)/environ"
  ctr content fetch --hosts-dir "$hosts" "$1" >/dev/null
)

open_work() {
  pull "$image"
  if [[ -d $work ]]; then discard; fi
  rm -rf "$work"
  install -d -m 700 "$data" "$work"
}

etcdctl() { ctr tasks exec --exec-id "ctl-$RANDOM$RANDOM" $task etcdctl "$@" </dev/null; }

# Arguments: IMAGE PROGRAM. Chooses that program for `snapshot_tool`, if it can restore. Fails if it is not there.
try_tool() {
  local usage
  discard
  tool=("$1" "$task" "$2" snapshot)
  if usage=$(ctr run --rm "${tool[@]}" restore --help 2>&1 </dev/null); then
    [[ $usage == *--bump-revision* ]]
  else
    [[ $usage == *"executable file not found"* ]] || { echo "$usage" >&2 && exit 1; }
    return 1
  fi
}

# Kubernetes' images lack etcdutl up to 3.6.4-0. In 3.5 etcdctl does the same, and in 3.6 another image has to.
# Only one of the same minor will do, since the data is marked with the minor that wrote it.
find_tool() {
  local minor other why=
  pull "$image"
  if try_tool "$image" etcdutl || try_tool "$image" etcdctl; then return; fi
  [[ ${image##*:} =~ [0-9]+\.[0-9]+ ]] && minor=${BASH_REMATCH[0]} || minor=unknown
  for other in $(ctr images list -q); do
    if [[ $other != "$image" && $other =~ /etcd:v?"$minor". ]] && try_tool "$other" etcdutl; then return; fi
  done
  if [[ $minor == 3.6 ]]; then
    # kubeadm 1.36's etcd, which is built from etcd's own Dockerfile.
    other=${image%:*}:3.6.8-0
    if why=$(pull "$other" 2>&1) && try_tool "$other" etcdutl; then return; fi
    why=${why:+, and $other cannot be pulled: ${why##*$'\n'}}
  fi
  echo "error: $image has no etcdutl$why" >&2
  exit 1
}

snapshot_tool() { ctr run --rm "${mount[@]}" "${tool[@]}" "$@" </dev/null; }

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
