# shellcheck shell=bash
# Arguments: check|receive SUMS. Succeeds if the host holds the bundle's files, after taking them from standard input.
set -euo pipefail
mkdir -p /var/lib/quorate/bundle
cd /var/lib/quorate/bundle
if [[ $1 == receive ]]; then rm -rf ./* && tar -x -m --no-same-owner; fi
sha256sum --check --quiet <<<"$2" >&2
