# shellcheck shell=bash
# Arguments: DATA_FOLDER KEPT_FOLDER
set -euo pipefail
[[ -d $1/member ]] || exit 0
install -d -m 700 "$2"
mv "$1/member" "$2/"
