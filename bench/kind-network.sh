# shellcheck shell=bash
# Runs at the boot of a node of kind's, in place of kindnet, which the lab lacks. It is the same pod network as Quorate's.
set -euo pipefail
trap '' HUP
read -r _ _ address _ < <(ip -4 -brief address show eth0)
address=${address%/*}

# The lab's image leaves it to the driver to pass DNS on to Docker's resolver.
echo 'nameserver 127.0.0.11' >/etc/resolv.conf.original
bash /kind/redirect-dns.sh "$HOSTNAME"

for peer in {2..10}; do
  [[ $peer == "${address##*.}" ]] || ip route add "10.244.$peer.0/24" via "${address%.*}.$peer"
done

write_network() {
  cat >/etc/cni/net.d/10-pods.conflist <<JSON
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "ptp", "ipam": {"type": "host-local",
  "ranges": [[{"subnet": "10.244.${address##*.}.0/24"}]], "routes": [{"dst": "0.0.0.0/0"}]}}]}
JSON
}

if [[ $HOSTNAME != *-control-plane ]]; then
  write_network
else
  # CoreDNS starts here, and would hang for 30 s if that were before Services work.
  {
    until timeout 0.3 bash -c ': 3<>/dev/tcp/10.96.0.1/443' 2>/dev/null; do sleep 0.2; done
    write_network
  } &
fi
