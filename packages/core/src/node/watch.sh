#!/bin/bash
# Arguments: `once` or SECONDS, then NAME ARGUMENT... Runs the script /etc/quorate/NAME, one run at a time.
# With SECONDS it runs it again whenever a route changes, and that often for firewall rules, whose loss has no event.
set -u
period=$1 name=$2
shift 2
run() { flock --close "/run/quorate-$name.lock" bash "/etc/quorate/$name" "$@" </dev/null; }

if [[ $period == once ]]; then
  run "$@"
  exit
fi

export WATCHING=yes
# Each pod that starts or ends changes routes on its own veth.
ip monitor route | grep --line-buffered -v ' dev veth' | while :; do
  if run "$@"; then pause=$period; else pause=2; fi
  # A status above 128 is the timeout. Any other failure is the end of the monitor, and systemd then starts it again.
  read -rt "$pause" || (($? > 128)) || exit 1
  # Changes come in bursts.
  sleep 0.5
  while read -rt 0 && read -r; do :; done
done
