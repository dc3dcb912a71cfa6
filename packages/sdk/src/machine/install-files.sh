# shellcheck shell=bash
# Arguments: pairs of SHA256 PATH. Standard input: a tar archive that holds each as PATH.quorate-new.
set -euo pipefail
tar -x -m -p -C /
paths=()
while (($#)); do
  paths+=("$2")
  sums+="$1  $2.quorate-new"$'\n'
  shift 2
done
printf %s "$sums" | sha256sum --check --quiet >&2
sync "${paths[@]/%/.quorate-new}"
for path in "${paths[@]}"; do mv -fT "$path.quorate-new" "$path"; done
