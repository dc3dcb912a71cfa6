# shellcheck shell=bash
# Argument: VALUE. Writes the marks of a join on a node that was joined by hand.
set -euo pipefail
mkdir -p /etc/quorate/marks
for mark in bundle certificates prepared kubelet; do echo "$1" >/etc/quorate/marks/$mark; done
