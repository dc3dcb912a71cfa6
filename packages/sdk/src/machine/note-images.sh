# shellcheck shell=bash
# Arguments: TIME IMAGE... Notes, as words of TIME=IMAGE, when the images were loaded on all nodes.
# An empty TIME takes them out of the note, so that no node that joins gets them from this one.
set -euo pipefail
# In /var, as the images are, since a container that is made again keeps nothing else.
note=/var/lib/quorate/loaded-images time=$1
shift
exec 8>/run/quorate-images.lock
flock 8
earlier=() words=()
if [[ -f $note ]]; then read -ra earlier <$note; fi
for word in "${earlier[@]}"; do [[ " $* " == *" ${word#*=} "* ]] || words+=("$word"); done
for image; do [[ ! $time ]] || words+=("$time=$image"); done
mkdir -p "${note%/*}"
echo "${words[*]}" >$note.new
mv $note.new $note
