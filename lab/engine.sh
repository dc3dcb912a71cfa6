# shellcheck shell=bash
# The engine lives in network, mount and PID namespaces of its own.
# It has no route out, leaves the machine's firewall alone, and ends with one process.

engine_pid() {
  local pid
  pid=$(cat "$LAB/pid" 2>/dev/null) && tr '\0' ' ' 2>/dev/null <"/proc/$pid/cmdline" | grep -qF "inside $LAB " && echo "$pid"
}

start_engine() {
  engine_pid >/dev/null && return
  rm -rf "$LAB/run" && mkdir -p "$LAB/run"
  setsid unshare --net --mount --pid --fork --kill-child --mount-proc tini -- "$ROOT/scripts/lab" inside "$LAB" \
    </dev/null >"$LAB/engine.log" 2>&1 &
  echo $! >"$LAB/pid"
  timeout 90 sh -c 'until docker version >/dev/null 2>&1; do sleep 0.1; done' ||
    die "the engine did not start: $(tail -n 5 "$LAB/engine.log")"
  # An engine that was killed brings its containers back.
  empty_engine
}

run_engine() {
  cd /
  mount -t tmpfs tmpfs /run
  mount --make-rshared /
  ip link set lo up
  echo '{}' >/run/daemon.json
  # The relative cgroup parent keeps every container under the caller's own cgroup.
  # The small MTU, as behind a VPN, makes every test show that clusters follow it.
  exec dockerd --config-file /run/daemon.json --data-root "$LAB/data" --host "$DOCKER_HOST" --cgroup-parent quorate-lab \
    --dns 127.0.0.1 --mtu 1400
}

empty_engine() {
  docker ps -aq | xargs -r docker rm -fv >/dev/null
  docker network prune -f >/dev/null
  docker volume prune -af >/dev/null
}

stop_engine() {
  local pid network process
  pid=$(engine_pid) || return 0
  empty_engine || say "the engine did not answer; its containers go at the next start"
  # Whatever `run` left behind, such as a daemon, is in the lab's network. So is the engine.
  network=$(readlink "/proc/$pid/ns/net")
  for process in /proc/[0-9]*; do
    if [[ $(readlink "$process/ns/net" 2>/dev/null) == "$network" && ${process#/proc/} != "$$" ]]; then
      kill -KILL "${process#/proc/}" 2>/dev/null || true
    fi
  done
  rm -rf "$LAB/pid" "$LAB/run"
}
