# shellcheck shell=bash
# Removes the named services.
set -euo pipefail
for unit; do
  if [[ -f /etc/systemd/system/$unit.service ]]; then systemctl --quiet disable --now "$unit"; fi
  rm -f "/etc/systemd/system/$unit.service"
done
rm -f /etc/quorate/marks/balancer
