# shellcheck shell=bash
# Arguments: NAME ARGUMENT...
set -euo pipefail
unit=quorate-$1.service
if [[ $(systemctl show --property NeedDaemonReload --value "$unit") == yes ]]; then systemctl daemon-reload; fi
systemctl --quiet --no-reload enable "$unit"
# Run directly instead of through systemd, so that its error output reaches the daemon.
bash /etc/quorate/watch once "$@"
systemctl restart --no-block "$unit"
