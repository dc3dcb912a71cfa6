# shellcheck shell=bash
# Arguments: read|claim|release OWNER. Prints the host's addresses, whether it is a container, and its marker.
set -euo pipefail
marker=/etc/quorate/owner

if [[ $1 == claim && ! -e $marker ]]; then
  mkdir -p /etc/quorate
  echo "$2" >$marker.$$
  # Creating a link is atomic, so if two clusters claim the host at once, only one succeeds.
  ln $marker.$$ $marker || true
  rm $marker.$$
  sync $marker
elif [[ $1 == release && -f $marker && $(<$marker) == "$2" ]]; then
  rm $marker
  rmdir --ignore-fail-on-non-empty /etc/quorate
fi

# Choose the address as kubeadm would: on the default route's interface, or else on the first.
device=()
if [[ $(ip -4 route show default 2>/dev/null) =~ dev\ ([^[:space:]]+) ]]; then device=(dev "${BASH_REMATCH[1]}"); fi
[[ $(ip -4 -o address show "${device[@]}" scope global 2>/dev/null) =~ inet\ ([0-9.]+) ]] || true
address=${BASH_REMATCH[1]:-}
# A static IPv6 address comes before one that a router has advertised.
ipv6_addresses() { ip -6 -o address show "${device[@]}" scope global -temporary -deprecated -dadfailed "$@" 2>/dev/null; }
[[ $(ipv6_addresses permanent; ipv6_addresses) =~ inet6\ ([0-9a-f:]+) ]] || true
echo "$address ${BASH_REMATCH[1]:-}"
if systemd-detect-virt --quiet --container 2>/dev/null; then echo container; else echo none; fi
cat $marker 2>/dev/null || true
