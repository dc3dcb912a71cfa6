# shellcheck shell=bash
# Prints those of the processes that still run. One that has ended, and that nobody has reaped yet, does not.
alive=()
for pid; do
  if kill -0 "$pid" 2>/dev/null && [[ $(cat "/proc/$pid/stat" 2>/dev/null) != *") Z "* ]]; then alive+=("$pid"); fi
done
echo "${alive[*]}"
