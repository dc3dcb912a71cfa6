# shellcheck shell=bash
# Follows clear-network.sh and etcd-account.sh.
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

# The mount points whose paths begin with $1, the latest first. Each ends in NUL.
mounts_from() {
  local target
  while read -r target; do
    printf -v target %b "$target"
    if [[ $target == "$1"* ]]; then printf '%s\0' "$target"; fi
  done < <(findmnt -rno TARGET | tac)
}

unmount_from() {
  local target targets
  mapfile -d '' targets < <(mounts_from "$1")
  for target in "${targets[@]}"; do umount --lazy "$target" 2>/dev/null; done
  mapfile -d '' targets < <(mounts_from "$1")
  ((${#targets[@]} == 0)) || { echo "error: ${targets[0]} is still mounted" >&2 && return 1; }
}

# Pods' volumes may be the host's own folders, so nothing is removed while anything is mounted.
# The kernel knows mounts by their real paths, and a folder may be a link to another disk.
empty_folder() {
  local folder file files=()
  [[ -d $1 ]] || return 0
  folder=$(readlink -f "$1") && unmount_from "$folder/" || return
  for file in "$folder"/*; do [[ $file == */lost+found ]] || files+=("$file"); done
  rm -rf --one-file-system "${files[@]}"
}

# A folder of data may since have been moved to a disk of its own, whose link or mount then stays. A link among
# programs or logs may lead to somebody else's.
remove() {
  if [[ -d $1 && ! (-L $1 && $1 == @(/opt|/usr|/var/log)/*) ]]; then
    empty_folder "$1" || return
    [[ -L $1 ]] || rmdir "$1" 2>/dev/null || true
  else
    rm -f "$1" "$1.quorate-new"
  fi
}

# Goes on after a path fails, so that the others, which may hold keys, are still removed.
restore_files() {
  local index path status=0
  for ((index = ${#entries[@]} - 1; index >= 0; index--)); do
    path=${entries[index]#* }
    case ${entries[index]%% *} in
      made) remove "$path" ;;
      empty) empty_folder "$path" ;;
      kept) cp -aT --remove-destination "/etc/quorate/kept$path" "$path" ;;
      parent) rmdir "$path" 2>/dev/null || true ;;
    esac || status=1
  done
  return $status
}

restore_kernel() {
  local name value
  if [[ -f /etc/quorate/ip_forward ]]; then cat /etc/quorate/ip_forward >/proc/sys/net/ipv4/ip_forward; fi
  [[ -f /etc/quorate/sysctls ]] || return 0
  while read -r name value; do
    if [[ -f /proc/sys/$name && $(</proc/sys/"$name") != "$value" ]]; then echo "$value" >"/proc/sys/$name"; fi
  done </etc/quorate/sysctls
}

main() {
  if [[ -f /etc/quorate/ledger ]]; then
    mapfile -d '' entries </etc/quorate/ledger
    stop_services
    remove /run/containerd
    unmount_from /run/netns/cni-
    rm -rf --one-file-system /run/netns/cni-* /run/quorate-*
    clear_network
    restore_kernel
    remove_etcd_account
    restore_files || exit
    systemctl daemon-reload
    systemctl reset-failed kubelet containerd 'quorate-*' 2>/dev/null
  fi
  remove /etc/quorate
}

main
