# shellcheck shell=bash
# Records each PATH's original state in a ledger, once, so that /etc/quorate/uninstall can restore it.
# The ledger's entries end in NUL: "made", "empty", "kept" or "parent", a space, and a path.
set -euo pipefail
ledger=/etc/quorate/ledger
touch $ledger
mapfile -d '' entries <$ledger
declare -A noted
for entry in "${entries[@]}"; do noted[${entry#* }]=1; done

note() {
  [[ ${noted[$2]:-} ]] || printf '%s %s\0' "$1" "$2" >>$ledger
  noted[$2]=1
}

note_parents() {
  local parent=${1%/*}
  if [[ $parent && ! -e $parent ]]; then
    note_parents "$parent"
    note parent "$parent"
  fi
}

for path; do
  if [[ ${noted[$path]:-} ]]; then
    continue
  elif [[ ! -e $path && ! -L $path ]]; then
    note_parents "$path"
    note made "$path"
  elif [[ -d $path ]]; then
    if [[ $(ls -A "$path/") != @(|lost+found) ]]; then
      echo "error: $path is a folder with files that Quorate did not put there" >&2
      exit 1
    fi
    note empty "$path"
  else
    mkdir -p /etc/quorate/kept
    cp -a --parents "$path" /etc/quorate/kept
    note kept "$path"
  fi
done
[[ -f /etc/quorate/ip_forward ]] || cat /proc/sys/net/ipv4/ip_forward >/etc/quorate/ip_forward
sync $ledger
