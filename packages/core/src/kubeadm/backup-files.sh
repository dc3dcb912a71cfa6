# shellcheck shell=bash
# Arguments: keep PATH... | opened ETCD_DATA_FOLDER | restore | drop MARK VALUE...
# Backs up a node's files before an update. The backup lasts as long as the node has the mark `rolling`.
set -euo pipefail
shopt -s nullglob
archive=/var/lib/quorate/earlier.tar halted=/var/lib/quorate/halted marks=/etc/quorate/marks

case $1 in
  keep)
    present=()
    for path in "${@:2}"; do
      [[ $path == /* ]] || path=$(readlink -f "$(command -v "$path")") || continue
      if [[ -e $path ]]; then present+=("${path#/}"); fi
    done
    mkdir -p "${archive%/*}"
    rm -f $halted
    umask 077
    tar -c -f $archive -C / -- "${present[@]}"
    sync $archive
    exit
    ;;
  opened)
    # Prints a file that etcd has written since rewrite.sh ran, if there is one.
    [[ ! -f $halted ]] || find "$2/member" -type f -newer $halted -print -quit
    exit
    ;;
  restore)
    [[ -f $marks/rolling ]] || exit 0
    rm -rf /etc/quorate/{patches,security} $marks/binaries
    tar -x -p -f $archive -C /
    systemctl reset-failed kubelet 2>/dev/null || true
    systemctl start kubelet
    ;;
  drop)
    shift
    while (($# > 0)); do
      echo "$2" >"$marks/$1"
      shift 2
    done
    ;;
esac
sync -f /etc
rm -f $marks/rolling
rm -rf $archive $halted /var/lib/quorate/bundle
