# shellcheck shell=bash
# Prints each address, with its prefix, of the link that has the address $1.
set -euo pipefail
read -r _ device _ < <(ip -o address show to "$1")
ip -o address show dev "$device" scope global | while read -r _ _ _ address _; do echo "$address"; done
