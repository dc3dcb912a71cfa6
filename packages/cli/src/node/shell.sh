# shellcheck shell=bash
# Arguments: TERM ROWS COLUMNS FILE. Runs a login shell on a new terminal, whose name is written to FILE for resizing.
shopt -s extglob
export TERM=$1 ROWS=$2 COLS=$3 TTY_FILE=$4 SHELL=/bin/bash HOME=${HOME:-/root}
if [[ -f /etc/kubernetes/admin.conf ]]; then export KUBECONFIG=/etc/kubernetes/admin.conf; fi
# A TERM with no terminfo entry on the machine would garble the line editor.
compgen -G "/@(etc|lib|usr/share)/terminfo/*/$TERM" >/dev/null || TERM=xterm
cd "$HOME" || true
if ! command -v script >/dev/null; then
  printf '%s\r\n' "error: a terminal needs util-linux's \`script\` on the machine. \`quorate exec\` works without it." >&2
  exit 1
fi
trap 'rm -f "$TTY_FILE"' EXIT
# shellcheck disable=SC2016
script -qec 'tty >"$TTY_FILE"; stty rows "$ROWS" cols "$COLS"; unset ROWS COLS TTY_FILE; exec bash -l' /dev/null
