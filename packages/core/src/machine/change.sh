# shellcheck shell=bash
# Arguments: MARK VALUE COMMAND...
# Runs COMMAND under the machine's one lock, since an earlier one may have outlived the daemon that sent it.
# With a MARK, it runs only until the mark holds VALUE.
set -euo pipefail
mark=${1:+/etc/quorate/marks/$1} value=$2
exec 9>/run/quorate.lock
flock 9
if [[ -f $mark && $(<"$mark") == "$value" ]]; then exit 0; fi
"${@:3}"
if [[ $mark ]]; then
  mkdir -p "${mark%/*}"
  echo "$value" >"$mark"
fi
