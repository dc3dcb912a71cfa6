# shellcheck shell=bash
# Arguments: FOLDER PROGRAM... Replaces each program where the machine has it. None is ever half written.
set -euo pipefail
for program in "${@:2}"; do
  target=$(command -v "$program") || continue
  target=$(readlink -f "$target")
  install "$1/$program" "$target.quorate-new"
  sync "$target.quorate-new"
  mv -f "$target.quorate-new" "$target"
done
