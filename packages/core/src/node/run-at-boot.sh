# shellcheck shell=bash
# Arguments: NAME ARGUMENT...
set -euo pipefail
systemctl --quiet --no-reload enable "quorate-$1.service"
# Run directly, so that a failure's own words come back.
"/etc/quorate/$1" "${@:2}"
