# shellcheck shell=bash
# Arguments: BINARIES_FOLDER PHASE... The folder may be empty.
# Prints the files that kubeadm would write for the configuration on standard input, in base64,
# as lines of PATH VALUE. A dry run puts them into a folder of our choice.
set -euo pipefail
shopt -s globstar nullglob
PATH=${1:+$1:}$PATH
shift
KUBEADM_INIT_DRYRUN_DIR=$(mktemp -d)
export KUBEADM_INIT_DRYRUN_DIR
trap 'rm -rf "$KUBEADM_INIT_DRYRUN_DIR"' EXIT
cat >"$KUBEADM_INIT_DRYRUN_DIR/config"
for phase; do
  # shellcheck disable=SC2086
  kubeadm init phase $phase --dry-run --config "$KUBEADM_INIT_DRYRUN_DIR/config" >/dev/null
done
for file in "$KUBEADM_INIT_DRYRUN_DIR"/**/*.{yaml,env}; do echo "$file $(base64 -w0 "$file")"; done
