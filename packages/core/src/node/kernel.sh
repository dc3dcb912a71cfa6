# shellcheck shell=bash
# Arguments: the file for raised limits, then settings under /proc/sys, as NAME or NAME=LEAST.
# Notes their values, once, for /etc/quorate/uninstall to put back. Then raises each that is below its LEAST.
set -euo pipefail
file=$1 noted=/etc/quorate/sysctls
shift

if [[ ! -f $noted ]]; then
  for name in "${@%=*}"; do
    if [[ -f /proc/sys/$name ]]; then echo "$name $(</proc/sys/"$name")"; fi
  done >$noted.new
  sync $noted.new
  mv $noted.new $noted
fi

raised=()
while read -r name value; do
  for setting; do
    if [[ $setting == "$name="* ]] && ((value < ${setting#*=})); then
      echo "${setting#*=}" >"/proc/sys/$name"
      raised+=("${setting//\//.}")
    fi
  done
done <$noted
if ((${#raised[@]} > 0)); then
  mkdir -p "${file%/*}"
  printf '%s\n' "${raised[@]}" >"$file"
fi
