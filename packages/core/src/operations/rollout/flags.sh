# shellcheck shell=bash
# Follows containers.sh. Arguments: NODE COMPONENT... Prints each component's arguments, as lines of NAME VALUE.
for component in "${@:2}"; do
  for pid in $(processes_of "$(static_pod "$component" "$1")"); do
    while IFS= read -rd '' argument; do echo "$component ${argument//$'\n'/ }"; done <"/proc/$pid/cmdline"
  done
done
