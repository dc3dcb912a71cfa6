#!/usr/bin/env bash
# read.sh COMMAND NAME: a command's JSON in one string, since the external provider takes only strings.
set -euo pipefail

# A cluster that is gone or half made must not keep Terraform from planning or destroying.
document=$(quorate "$1" "$2" --json) ||
  jq -en 'input.error.code | IN("not-found", "not-ready")' <<<"$document" >/dev/null
jq '{json: tojson}' <<<"$document"
