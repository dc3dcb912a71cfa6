# shellcheck shell=bash
# Runs at each boot of a node. Argument: a name that Docker's own resolver knows, so that no outside DNS is needed.
#
# Pods cannot reach Docker's resolver at 127.0.0.11. So kind's entrypoint puts another address in resolv.conf, and
# edits Docker's iptables rules to match. With Docker's nftables backend there are none, and this adds them.
set -u
resolver=127.0.0.11
nameserver_in() { sed -n '/^nameserver /{s///p;q}' "$1"; }

[[ $(nameserver_in /etc/resolv.conf.original) == "$resolver" ]] || exit 0
address=$(nameserver_in /etc/resolv.conf)

if [[ $(iptables -w -t nat -S OUTPUT) != *"-d $address/32 "* ]]; then
  # The resolver listens on ports that change at each start.
  ss -Hlntu src $resolver | while read -r protocol _ _ _ listening _; do
    for chain in OUTPUT PREROUTING; do
      iptables -w -t nat -I $chain -d "$address" -p "$protocol" --dport 53 -j DNAT --to-destination "$listening"
    done
  done
fi

for _ in 1 2 3; do getent -s dns ahostsv4 "$1." >/dev/null && exit; done
echo "cannot resolve names: Docker's resolver does not answer at $address:53"
exit 1
