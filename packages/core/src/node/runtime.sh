# shellcheck shell=bash
# Precedes binaries.sh, and shares its FOLDER. With the kubelet stopped, replaces containerd, runc and each CNI plugin
# of which the unpacked bundle has a later version. Containers run on, and containerd's configuration stays as it is.
set -euo pipefail
bundle=${1%/*} programs=/usr/local/bin
earlier=$bundle/earlier

version_of() { [[ ! $("$1" --version 2>&1 </dev/null) =~ [0-9]+\.[0-9]+\.[0-9]+ ]] || echo "${BASH_REMATCH[0]}"; }

# Arguments: PROGRAM OTHER. One that tells no version is older than any that does.
is_later() {
  local new old
  new=$(version_of "$1") old=$(version_of "$2")
  [[ $new && $new != "$old" && $(printf '%s\n' "$old" "$new" | sort -V) == *$'\n'"$new" ]]
}

# Arguments: FROM TO PROGRAM... None is ever half written.
put() {
  local program
  for program in "${@:3}"; do
    install "$1/$program" "$2/$program.quorate-new"
    sync "$2/$program.quorate-new"
    mv -f "$2/$program.quorate-new" "$2/$program"
  done
}

# containerd answers even if its CRI plugin has refused the configuration.
serves() { systemctl restart containerd && [[ $(ctr plugins list 'type==io.containerd.grpc.v1,id==cri') == *' ok'* ]]; }

for plugin in "$bundle"/cni/*; do
  if is_later "$plugin" "/opt/cni/bin/${plugin##*/}"; then put "$bundle/cni" /opt/cni/bin "${plugin##*/}"; fi
done
if is_later "$bundle/bin/runc" $programs/runc; then put "$bundle/bin" $programs runc; fi

# The daemon comes last, so that a second run finishes an interrupted one.
parts=(containerd-shim-runc-v2 ctr containerd)
if is_later "$bundle/bin/containerd" $programs/containerd; then
  if [[ ! -f $earlier/containerd ]]; then mkdir -p "$earlier" && put $programs "$earlier" "${parts[@]}"; fi
  put "$bundle/bin" $programs "${parts[@]}"
fi
if [[ $(ctr version 2>/dev/null) != *Server:*"$(version_of $programs/containerd)"* ]] && ! serves; then
  said=$(journalctl --unit containerd --output cat --lines 200 | grep -E 'containerd: |failed to load plugin' | tail -n 3) || true
  echo "error: containerd $(version_of $programs/containerd) does not work with /etc/containerd/config.toml: $said" >&2
  if [[ -f $earlier/containerd ]]; then put "$earlier" $programs "${parts[@]}" && systemctl restart containerd; fi
  exit 1
fi
