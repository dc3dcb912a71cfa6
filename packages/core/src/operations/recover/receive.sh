# shellcheck shell=bash
# Writes standard input to the file $1, atomically.
set -euo pipefail
umask 077
mkdir -p "${1%/*}"
cat >"$1.part"
mv "$1.part" "$1"
