# shellcheck shell=bash
# Arguments: VERB FOLDER [ARGUMENTS]. A running machine is one `unshare`, its keeper, whose child is the machine's init.
set -euo pipefail
machine=$2

# A process id may be used again, so the keeper is known by the folder among its arguments.
keeper_of() {
  local pid
  pid=$(cat "$1/keeper") && grep -qzFx -- "$1" "/proc/$pid/cmdline" && echo "$pid"
} 2>/dev/null

# Prints "stopped", "booting", or "running" and init's process id. Until systemd runs, its root is this computer's.
state() {
  local keeper init
  keeper=$(keeper_of "$machine") || { echo stopped && return; }
  init=$(xargs <"/proc/$keeper/task/$keeper/children") || true
  if [[ $init && $(cat "/proc/$init/comm") == systemd ]]; then echo "running $init"; else echo booting; fi
} 2>/dev/null

signal() {
  local now init
  read -r now init < <(state)
  [[ $now != running ]] || kill -s "$1" "$init"
}

tidy() {
  local cgroup
  [[ $(state) == stopped ]] || { echo "it still runs" >&2 && exit 1; }
  [[ -f $machine/cgroups ]] || return 0
  while read -r cgroup; do
    if [[ -d $cgroup ]]; then find "$cgroup" -depth -type d -delete; fi
  done <"$machine/cgroups"
  rm "$machine/cgroups"
}

# Opens the cluster's switch as descriptor 8. It is a bridge in a network namespace of its own, which lasts for as long
# as any keeper holds it, so this computer's network and firewall are not involved.
open_switch() {
  local other keeper
  for other in "${machine%/*}"/*; do
    if keeper=$(keeper_of "$other"); then exec 8<"/proc/$keeper/fd/8" && return; fi
  done
  coproc unshare --net bash -ec 'ip link add name switch up type bridge; echo; read -r'
  read -ru "${COPROC[0]}"
  exec 8<"/proc/$COPROC_PID/ns/net"
  echo >&"${COPROC[1]}"
}

# Arguments: ROOTFS ADDRESS GATEWAY.
start() {
  (umask 077 && mkdir -p "$machine")
  exec 9<"${machine%/*}" && flock 9
  [[ $(state) == stopped ]] || return 0
  tidy
  open_switch
  setsid unshare --pid --fork --kill-child bash "${0%/*}/boot.sh" "$machine" "$@" </dev/null &>"$machine/log" 9<&- &
  echo $! >"$machine/keeper"
  # Wait until the keeper has become `unshare`: during an exec, its arguments cannot be read to recognise it.
  while kill -0 $! 2>/dev/null && [[ $(cat "/proc/$!/comm") != unshare || $(state) == stopped ]]; do sleep 0.01; done
}

"$1" "${@:3}"
