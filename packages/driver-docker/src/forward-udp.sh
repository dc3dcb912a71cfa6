# shellcheck shell=bash
# Arguments: one PORT:TARGET:ADDRESS,... for each published port. HAProxy carries no UDP, so the kernel forwards it.
# UDP has no connection to check, so each port goes to the first of its nodes whose kubelet answers.
set -euo pipefail
trap exit TERM
iptables=iptables
$iptables -w -t nat -S >/dev/null 2>&1 || iptables="iptables-legacy"
$iptables -w -t nat -N PUBLISHED
$iptables -w -t nat -A PREROUTING -p udp -j PUBLISHED
$iptables -w -t nat -A POSTROUTING -p udp ! -o lo -j MASQUERADE

# A node with no other beside it is not asked.
answers() { [[ $2 != *,* ]] || timeout 1 bash -c ": </dev/tcp/$1/10250" 2>/dev/null; }

declare -A first
applied=
while :; do
  first=() rules=
  for mapping; do
    IFS=: read -r port target nodes <<<"$mapping"
    for node in ${nodes//,/ }; do
      if [[ ! ${first[$nodes]:-} ]] && answers "$node" "$nodes"; then first[$nodes]=$node; fi
    done
    [[ ! ${first[$nodes]:-} ]] || rules+="-A PUBLISHED -p udp --dport $port -j DNAT --to ${first[$nodes]}:$target"$'\n'
  done
  if [[ $rules != "$applied" ]]; then
    printf '*nat\n:PUBLISHED - [0:0]\n%sCOMMIT\n' "$rules" | $iptables-restore --noflush
    # A client that keeps sending would stay with the node that it began with.
    conntrack -F 2>/dev/null || true
    applied=$rules
  fi
  sleep 1
done
