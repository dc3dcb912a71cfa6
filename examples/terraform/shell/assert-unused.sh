#!/usr/bin/env bash
# Otherwise `apply` would change, and `destroy` would delete, a cluster that somebody else made.
set -euo pipefail

if document=$(quorate spec "$CLUSTER" --json 2>/dev/null); then
  echo "A cluster named $CLUSTER exists already. Choose another name, or delete it." >&2
  exit 1
fi
if ! jq -en 'input.error.code == "not-found"' <<<"$document" >/dev/null; then
  echo "Cannot tell whether $CLUSTER exists. ${document:-Check that quorate and jq are on the PATH.}" >&2
  exit 1
fi
