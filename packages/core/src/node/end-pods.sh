# shellcheck shell=bash
# Follows containers.sh. Standard input has, for each container: ID SIGNAL SECONDS COUNT, and COUNT words of its preStop
# hook, each ended by NUL. All end side by side. As with the kubelet, the hook's time counts, and 2 s are always left.
end_one() {
  local pid left=$3 began=$SECONDS
  pid=$(processes_of "id==$1")
  [[ $pid ]] || return 0
  if (($# > 3 && left > 0)); then
    timeout -s KILL "$left" ctr -n k8s.io tasks exec --exec-id "pre-stop-$RANDOM$RANDOM" "$1" "${@:4}" &>/dev/null || true
    left=$((left - SECONDS + began))
  fi
  ends_on "$2" $((left > 2 ? left : 2)) "$pid" || end_containers 0 "id==$1"
}

mapfile -td '' words
endings=()
while ((${#words[@]} > 0)); do
  end_one "${words[@]:0:3}" "${words[@]:4:words[3]}" </dev/null &
  endings+=($!)
  words=("${words[@]:4+words[3]}")
done
status=0
for ending in "${endings[@]}"; do wait "$ending" || status=$?; done
exit "$status"
