# shellcheck shell=bash
set -euo pipefail
systemctl --quiet --no-reload enable quorate-network.service
# Run directly, so that a failure's own words come back.
/etc/quorate/pod-network "$@"
