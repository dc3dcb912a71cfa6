# shellcheck shell=bash
# Prepended to each script that finds or ends containers. Stop the kubelet first, or it starts them again.
set -euo pipefail

# Arguments: COMPONENT NODE. Prints the filter for that component's container.
static_pod() {
  printf 'labels."io.kubernetes.%s"=="%s",' pod.namespace kube-system pod.name "$1-$2"
  printf 'labels."io.kubernetes.container.name"=="%s"' "$1"
}

# Arguments: FILTER... Prints the first process of each running container that matches any filter of ctr's.
processes_of() {
  local ids tasks id pid state
  ids=$(ctr -n k8s.io containers list -q "$@") && tasks=$(ctr -n k8s.io tasks list) || return
  while read -r id pid state; do
    if [[ $state != STOPPED && $pid != 0 && $'\n'$ids$'\n' == *$'\n'"$id"$'\n'* ]]; then echo "$pid"; fi
  done <<<"$tasks"
}

# Arguments: SIGNAL SECONDS PID... Succeeds if all have ended by then.
ends_on() {
  local pid ticks=$(($2 * 20)) silence
  # `sleep` would cost a process each time, for each pod that is ending.
  exec {silence}<> <(:)
  kill "-$1" "${@:3}" 2>/dev/null || true
  for pid in "${@:3}"; do
    while [[ -e /proc/$pid ]]; do
      ((ticks-- > 0)) || return
      read -rt 0.05 -u "$silence" || true
    done
  done
}

# Arguments: SECONDS FILTER... Asks the containers to end, and kills those that are left by then.
# It lists them again afterwards, since containerd may still have been starting one.
end_containers() {
  local grace=$1 found pids
  while :; do
    found=$(processes_of "${@:2}")
    [[ $found ]] || return 0
    mapfile -t pids <<<"$found"
    if ((grace > 0)); then
      ends_on TERM "$grace" "${pids[@]}" || grace=0
    elif ! ends_on KILL 60 "${pids[@]}"; then
      echo "error: one of the processes ${pids[*]} outlives SIGKILL" >&2
      return 1
    fi
  done
}
