#!/bin/bash
# Removes the rules, routes and tunnel of Quorate, Kubernetes and the CNI plugins.
clear_network() {
  local tool table line rules chains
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
  ip -4 route flush proto 177
  ip link del quorate 2>/dev/null || true
}

