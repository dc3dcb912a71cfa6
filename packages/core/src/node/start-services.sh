# shellcheck shell=bash
# Reverses halt.sh and stop-services.sh, however far they got. It changes nothing on a running node.
set -euo pipefail
if [[ $(systemctl is-system-running) == stopping ]]; then
  echo "error: it is still shutting down" >&2
  exit 1
fi
mark=/etc/quorate/marks/dormant
if [[ -f $mark ]]; then
  while read -r unit; do systemctl --quiet --no-reload enable "$unit"; done <$mark
fi
for unit in quorate-balancer quorate-vip kubelet; do
  if systemctl --quiet is-enabled $unit 2>/dev/null; then systemctl start $unit; fi
done
rm -f $mark
