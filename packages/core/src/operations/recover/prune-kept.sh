# shellcheck shell=bash
# Argument: DATA_FOLDER. Removes each copy of etcd's old data but the newest. Their names sort by time.
set -euo pipefail
shopt -s nullglob
copies=("$1"/kept-*)
if ((${#copies[@]} > 1)); then rm -rf "${copies[@]:0:${#copies[@]}-1}"; fi
