# shellcheck shell=bash
# Arguments: FOLDER NAME... Links containerd and the kubelet to these entries of FOLDER, and drops all others.
# Both read them as they pull, so neither is restarted.
set -euo pipefail
shopt -s nullglob
folder=$1 hosts=/etc/containerd/certs.d
link_for() { if [[ $1 == config.json ]]; then echo /var/lib/kubelet/config.json; else echo "$hosts/$1"; fi; }

for name in "${@:2}"; do
  link=$(link_for "$name")
  if [[ -e $link && $(readlink "$link") != "$folder/$name" ]]; then
    echo "error: $link is there already, and is not Quorate's" >&2
    exit 1
  fi
  mkdir -p "${link%/*}"
  ln -sfn "$folder/$name" "$link"
done
for entry in "$folder"/*; do
  [[ " ${*:2} " != *" ${entry##*/} "* ]] || continue
  link=$(link_for "${entry##*/}")
  if [[ $(readlink "$link") == "$entry" ]]; then rm "$link"; fi
  rm -r "$entry"
done
