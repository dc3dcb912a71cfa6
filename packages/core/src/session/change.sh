# shellcheck shell=bash
# Arguments: MARK VALUE COMMAND...
# Runs COMMAND under the machine's one lock, since an earlier one may have outlived the daemon that sent it.
# With a MARK, it runs only until the mark holds VALUE.
set -euo pipefail
mark=${1:+/etc/quorate/marks/$1} receipt=/etc/quorate/receipts/$1 value=$2
exec 9>/run/quorate.lock
flock 9
if [[ -f $mark && $(<"$mark") == "$value" ]]; then exit 0; fi
"${@:3}"
[[ $mark ]] || exit 0
mkdir -p "${mark%/*}" "${receipt%/*}"
# The checksums of the files that the command has installed, by which facts.sh notices a change to one.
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
