# shellcheck shell=bash
# Arguments: PATH... Prints each file that exists, in base64, as lines of NAME VALUE, and then kubeadm's version and the
# mark `prepared`. While the node's update is in progress, the files come from backup-files.sh's backup.
set -euo pipefail
marks=/etc/quorate/marks
for path; do
  if [[ -f $marks/rolling ]]; then
    if content=$(tar -x -O -f /var/lib/quorate/earlier.tar "${path#/}" 2>/dev/null | base64 -w0); then echo "$path $content"; fi
  elif [[ -f $path ]]; then
    echo "$path $(base64 -w0 "$path")"
  fi
done
echo "kubeadm $(kubeadm version -o short | base64 -w0)"
if [[ -f $marks/prepared ]]; then echo "prepared $(base64 -w0 $marks/prepared)"; fi
