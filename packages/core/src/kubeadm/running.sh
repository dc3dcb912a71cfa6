# shellcheck shell=bash
# Prints the kubelet's start time, by this machine's clock, and the running containers, as lines of NAME VALUE.
set -euo pipefail
systemctl --quiet is-active kubelet || { echo "error: the kubelet is not running" >&2; exit 1; }
echo "since $(date --date "$(TZ=UTC systemctl show --property ActiveEnterTimestamp --value kubelet)" +%s)"
ctr -n k8s.io tasks list | while read -r id _ state; do
  if [[ $state == RUNNING ]]; then echo "container $id"; fi
done
