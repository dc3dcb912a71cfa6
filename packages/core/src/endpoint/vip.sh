#!/bin/bash
# Arguments: IMAGE VIP ADDRESS MONITOR_PORT. Runs keepalived for as long as this server's own API is ready.
# So a server that is cut off gives the address up by itself. With "clear VIP", it only does that.
set -uo pipefail
vip=$2

/etc/quorate/container quorate-vip
while read -r _ device _; do ip address del "$vip/32" dev "$device"; done < <(ip -4 -o address show to "$vip/32")
[[ $1 == clear ]] && exit 0
image=$1 address=$3 monitor=$4
# A server that joined with a later bundle has only that bundle's keepalived.
images=$'\n'$(ctr -n k8s.io images list -q)$'\n'
if [[ $images != *$'\n'"$image"$'\n'* && $images =~ [^[:space:]]*keepalived:[^[:space:]]+ ]]; then
  image=${BASH_REMATCH[0]}
fi

ready() {
  local status
  { printf 'GET / HTTP/1.0\r\n\r\n' >&3 && read -rt 1 _ status _ <&3; } 3<>"/dev/tcp/127.0.0.1/$monitor" && [[ $status == 200 ]]
} 2>/dev/null

until ready; do sleep 0.2; done
read -r _ device _ < <(ip -4 -o address show to "$address")
mkdir -p /run/quorate-vip
cat >/run/quorate-vip/keepalived.conf <<CONF
vrrp_instance api {
  version 3
  state BACKUP
  nopreempt
  interface $device
  mcast_src_ip $address
  virtual_router_id $((${vip##*.} % 255 + 1))
  advert_int 0.5
  garp_master_refresh 5
  virtual_ipaddress {
    $vip/32
  }
}
CONF
/etc/quorate/container quorate-vip --cap-add CAP_NET_ADMIN --cap-add CAP_NET_RAW \
  --mount type=bind,src=/run/quorate-vip,dst=/quorate,options=rbind:ro "$image" quorate-vip \
  keepalived --dont-fork --log-console --vrrp --use-file /quorate/keepalived.conf &

# An election in etcd makes every server unready for a moment, which is no reason to move.
failures=0
while ((failures < 10)) && kill -0 $! 2>/dev/null; do
  if ready; then failures=0; else failures=$((failures + 1)); fi
  sleep 0.5
done
((failures < 10)) || echo "The API server here is not ready." >&2
exit 1
