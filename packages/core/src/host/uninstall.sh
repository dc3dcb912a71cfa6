#!/bin/bash
# Removes what Quorate put on this host, the cluster's data included, and nothing else. It is safe to run again.
set -uo pipefail
shopt -s nullglob dotglob
PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

end_containers() {
  local process exe
  for process in /proc/[0-9]*; do
    exe=$(readlink "$process/exe")
    # Every container is a child of one of these.
    [[ $exe == /usr/local/bin/containerd-shim-runc-v2* ]] || continue
    # shellcheck disable=SC2046
    kill -KILL $(cat "$process"/task/*/children) "${process#/proc/}"
  done
} 2>/dev/null

stop_services() {
  local unit
  for unit in /etc/systemd/system/{kubele[t],quorate-*,container[d]}.service; do
    systemctl --quiet disable --now "${unit##*/}"
    if [[ $unit == */quorate-* ]]; then rm "$unit"; fi
  done
  systemctl stop kubepods.slice 2>/dev/null &
  end_containers
  wait
}

# Pods' volumes may be the host's own folders, so nothing is removed while anything is mounted.
unmount_below() {
  local target targets
  mapfile -t targets < <(findmnt -rno TARGET | tac)
  for target in "${targets[@]}"; do
    printf -v target %b "$target"
    if [[ $target == "$1"/* || ($1 == *- && $target == "$1"*) ]]; then umount --lazy "$target" 2>/dev/null; fi
  done
  [[ $'\n'$(findmnt -rno TARGET) != *$'\n'"$1"/* ]] || { echo "error: something is still mounted below $1" >&2; exit 1; }
}

restore_network() {
  local tool table line rules
  for tool in iptables ip6tables; do
    for table in filter nat mangle; do
      rules=
      while IFS= read -r line; do
        if [[ $line =~ ^-A\ (KUBE|CNI)- ]]; then continue; fi
        if [[ $line =~ ^-A.*(-j\ (KUBE|CNI)-|--comment\ quorate) ]]; then rules="-D${line#-A}"$'\n'$rules; fi
        if [[ $line =~ ^-N\ ((KUBE|CNI)-.*) ]]; then rules=$rules"-F ${BASH_REMATCH[1]}"$'\n' chains+="-X ${BASH_REMATCH[1]}"$'\n'; fi
      done < <($tool -w -t $table -S 2>/dev/null)
      if [[ $rules ]]; then printf '*%s\n%s%sCOMMIT\n' $table "$rules" "${chains:-}" | $tool-restore --noflush; fi
      chains=
    done
  done
  ip -4 route flush proto 177
  ip link del quorate 2>/dev/null
  if [[ -f /etc/quorate/ip_forward ]]; then cat /etc/quorate/ip_forward >/proc/sys/net/ipv4/ip_forward; fi
}

restore_files() {
  local index path
  for ((index = ${#entries[@]} - 1; index >= 0; index--)); do
    path=${entries[index]#* }
    unmount_below "$path"
    case ${entries[index]%% *} in
      made) rm -rf --one-file-system "$path" "$path.quorate-new" ;;
      empty) for path in "$path"/*; do [[ $path == */lost+found ]] || rm -rf --one-file-system "$path"; done ;;
      kept) cp -aT --remove-destination "/etc/quorate/kept$path" "$path" ;;
      parent) rmdir "$path" 2>/dev/null || true ;;
    esac || exit
  done
}

main() {
  if [[ -f /etc/quorate/ledger ]]; then
    mapfile -d '' entries </etc/quorate/ledger
    stop_services
    unmount_below /run/containerd
    unmount_below /run/netns/cni-
    rm -rf --one-file-system /run/containerd /run/netns/cni-* /run/quorate-*
    restore_network
    restore_files
    systemctl daemon-reload
    systemctl reset-failed kubelet containerd 'quorate-*' 2>/dev/null
  fi
  rm -rf /etc/quorate
}

main
