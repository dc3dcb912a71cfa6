#!/bin/sh
# Starts kube-router once the kernel has taken a rule like its own. Where it takes none, kube-router calls itself healthy.
set=kube-router-trial chain=KUBE-ROUTER-TRIAL
rule="-m set --match-set $set src -m physdev --physdev-is-bridged -m limit -j NFLOG"
if ! ipset -exist create $set hash:net || ! printf '*filter\n:%s -\n-A %s %s\nCOMMIT\n' $chain $chain "$rule" | iptables-restore -w --noflush; then
  echo "error: the node's kernel must have ip_set, xt_set, xt_physdev, xt_limit and xt_NFLOG" >&2
  exit 1
fi
iptables -w -F $chain && iptables -w -X $chain && ipset destroy $set

# kube-router rewrites the whole filter table, which can undo a chain that kube-proxy has just made. kube-proxy does not
# retry its first sync, so the node would have no Services. That sync ends by making KUBE-MARK-MASQ.
tries=0
for tool in $KUBE_PROXY_TOOLS; do
  until "$tool" -w -t nat -S KUBE-MARK-MASQ >/dev/null 2>&1 || [ $((tries += 1)) -gt 100 ]; do sleep 0.3; done
done
exec kube-router "$@"
