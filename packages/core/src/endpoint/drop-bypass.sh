# shellcheck shell=bash
# Arguments: HOST PORT ADDRESS. Removes the rule of bypass.sh, and the unit that adds it at boot.
set -euo pipefail
rule=(OUTPUT -p tcp -d "$1" --dport "$2" -m comment --comment quorate -j DNAT --to-destination "$3:6443")
unit=/etc/systemd/system/quorate-shortcut.service
if [[ -f $unit ]]; then systemctl --quiet disable --now "${unit##*/}"; fi
while iptables -w -t nat -D "${rule[@]}" 2>/dev/null; do :; done
rm -f $unit /etc/quorate/shortcut
