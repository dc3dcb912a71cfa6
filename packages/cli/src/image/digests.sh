# shellcheck shell=bash
# Arguments: IMAGE... Prints a line for each that is there: its name, and every digest in its index and manifests.
set -euo pipefail

digests_from() {
  local json digest
  printf ' %s' "$1"
  # An index may name the manifests of other platforms, which were never fetched.
  json=$(ctr content get "$1" 2>/dev/null </dev/null) || return 0
  while read -r digest; do
    if [[ $json == *'"manifests"'* ]]; then digests_from "$digest"; else printf ' %s' "$digest"; fi
  done < <(grep -oE 'sha256:[0-9a-f]{64}' <<<"$json")
}

ctr images list | while read -r name _ target _; do
  if [[ " $* " == *" $name "* ]]; then echo "$name$(digests_from "$target")"; fi
done
