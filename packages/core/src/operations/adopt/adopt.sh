# shellcheck shell=bash
# Argument: VALUE. Notes that somebody else has taken the steps of a join here.
set -euo pipefail
mkdir -p /etc/quorate/marks
for mark in bundle certificates prepared kubelet; do echo "$1" >/etc/quorate/marks/$mark; done
