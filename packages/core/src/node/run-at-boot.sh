# shellcheck shell=bash
# Arguments: NAME ARGUMENT...
set -euo pipefail
systemctl --quiet --no-reload enable "quorate-$1.service"
# Run directly instead of through systemd, so that its error output reaches the daemon.
"/etc/quorate/$1" "${@:2}"
