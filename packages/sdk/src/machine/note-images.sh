# shellcheck shell=bash
# Arguments: TIME IMAGE... Notes in the mark `images`, as words of TIME=IMAGE, when the images were loaded on all nodes.
# An empty TIME takes them out of it, so that no node that joins gets them from this one.
set -euo pipefail
mark=/etc/quorate/marks/images time=$1
shift
# A machine that has lost its marks is known by that.
[[ -d ${mark%/*} ]] || exit 0
exec 8>/run/quorate-images.lock
flock 8
earlier=() words=()
if [[ -f $mark ]]; then read -ra earlier <$mark; fi
for word in "${earlier[@]}"; do [[ " $* " == *" ${word#*=} "* ]] || words+=("$word"); done
for image; do [[ ! $time ]] || words+=("$time=$image"); done
echo "${words[*]}" >/etc/quorate/images.new
mv /etc/quorate/images.new $mark
