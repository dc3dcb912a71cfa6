# shellcheck shell=bash
# Starts the named services, or has the balancer read its configuration again.
set -euo pipefail
if systemctl --quiet is-active quorate-balancer; then systemctl reload quorate-balancer; fi
systemctl --quiet enable --now "$@"
