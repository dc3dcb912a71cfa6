# shellcheck shell=bash
# Kills every process whose environment holds the entry $1.
for process in /proc/[0-9]*; do
  mapfile -d '' entries 2>/dev/null <"$process/environ" || continue
  for entry in "${entries[@]}"; do
    if [[ $entry == "$1" ]]; then kill -KILL "${process#/proc/}"; fi
  done
done
