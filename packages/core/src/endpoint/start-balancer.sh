# shellcheck shell=bash
# Starts the named services, or has the balancer read its configuration again.
set -euo pipefail
# The official image runs HAProxy as user 99.
if [[ -f /etc/quorate/balancer/health.pem ]]; then chown 99 /etc/quorate/balancer/health.pem; fi
if systemctl --quiet is-active quorate-balancer; then systemctl reload quorate-balancer; fi
systemctl --quiet enable --now "$@"
