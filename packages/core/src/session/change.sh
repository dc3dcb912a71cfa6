# shellcheck shell=bash
# Arguments: MARK VALUE COMMAND...
# Runs COMMAND under a machine-wide lock, since a command from a daemon that has died may still be running.
# A MARK is a file that records a finished change. COMMAND is skipped if it holds VALUE, which is written on success.
set -euo pipefail
mark=${1:+/etc/quorate/marks/$1} receipt=/etc/quorate/receipts/$1 value=$2
exec 9>/run/quorate.lock
flock 9
if [[ -f $mark && $(<"$mark") == "$value" ]]; then exit 0; fi
"${@:3}"
[[ $mark ]] || exit 0
mkdir -p "${mark%/*}" "${receipt%/*}"
# The receipt lists the checksums of the installed files, so that facts.sh can detect edits to them.
if [[ ${6:-} == install-files ]]; then
  shift 6
  (
    umask 077
    echo "$value" >"$receipt"
    while [[ $1 != -- ]]; do
      echo "$1 $2"
      shift 2
    done >>"$receipt"
  )
fi
echo "$value" >"$mark"
