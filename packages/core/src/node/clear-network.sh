#!/bin/bash
# Removes the rules, routes and links of Quorate, Kubernetes and the CNI plugins.
clear_network() {
  local tool table line rules chains guarded_loopback
  guarded_loopback=$(iptables -w -S KUBE-FIREWALL 2>/dev/null || true)
  for tool in iptables ip6tables; do
    for table in filter nat mangle; do
      rules='' chains=''
      while IFS= read -r line; do
        if [[ $line =~ ^-A\ (KUBE|CNI)- ]]; then continue; fi
        if [[ $line =~ ^-A.*(-j\ (KUBE|CNI)-|--comment\ quorate) ]]; then rules="-D${line#-A}"$'\n'$rules; fi
        if [[ $line =~ ^-N\ ((KUBE|CNI)-.*) ]]; then rules=$rules"-F ${BASH_REMATCH[1]}"$'\n' chains+="-X ${BASH_REMATCH[1]}"$'\n'; fi
      done < <($tool -w -t $table -S 2>/dev/null)
      if [[ $rules ]]; then printf '*%s\n%s%sCOMMIT\n' $table "$rules" "$chains" | $tool-restore --noflush; fi
    done
  done
  # kube-proxy turned this on. Without its rules, neighbours could reach what listens on the loopback.
  if [[ $guarded_loopback ]]; then echo 0 >/proc/sys/net/ipv4/conf/all/route_localnet; fi
  ip -4 route flush proto 177
  {
    ip -6 route flush proto 177
    ip link del quorate
    # What kube-proxy leaves in its other modes, as far as the host has the tools.
    for table in ip ip6; do nft delete table $table kube-proxy; done
    if ip link del kube-ipvs0; then ipvsadm --clear; fi
    for line in $(ipset list -name); do [[ $line != KUBE-* ]] || ipset destroy "$line"; done
  } 2>/dev/null || true
}

