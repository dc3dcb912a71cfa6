# shellcheck shell=bash
# Removes kube-router's chains, and the rules that jump to them. Its address sets stay on a host that has no ipset.
set -euo pipefail
own='KUBE-(ROUTER|POD-FW|NWPLCY)-'
for tool in iptables ip6tables; do
  rules='' chains=''
  while IFS= read -r line; do
    if [[ $line =~ ^-A\ (INPUT|FORWARD|OUTPUT)\ .*-j\ $own ]]; then rules+="-D${line#-A}"$'\n'; fi
    if [[ $line =~ ^-N\ $own ]]; then rules+="-F${line#-N}"$'\n' chains+="-X${line#-N}"$'\n'; fi
  done < <($tool -w -S 2>/dev/null)
  if [[ $rules ]]; then printf '*filter\n%s%sCOMMIT\n' "$rules" "$chains" | $tool-restore -w --noflush; fi
done
for set in $(ipset list -name 2>/dev/null); do
  if [[ $set =~ KUBE-(SRC|DST)-|kube-router- ]]; then ipset destroy "$set"; fi
done
