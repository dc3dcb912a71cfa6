# shellcheck shell=bash
# Arguments: PATH... Prints each file that exists, in base64, and each missing program, as lines of NAME VALUE.
set -euo pipefail
for path; do
  if [[ -f $path ]]; then echo "$path $(base64 -w0 "$path")"; fi
done
for program in kubeadm ctr flock tar; do command -v $program >/dev/null || echo "lacks $program"; done
[[ -S /run/containerd/containerd.sock ]] || echo "lacks containerd"
