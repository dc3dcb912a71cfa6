# shellcheck shell=bash
# Prints which of the given process ids still run. Zombies do not count.
alive=()
for pid; do
  if kill -0 "$pid" 2>/dev/null && [[ $(cat "/proc/$pid/stat" 2>/dev/null) != *") Z "* ]]; then alive+=("$pid"); fi
done
echo "${alive[*]}"
