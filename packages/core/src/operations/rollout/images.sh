# shellcheck shell=bash
# Prints the images that kubeadm takes for the configuration in $1, as lines of NAME IMAGE.
set -euo pipefail
images=$(kubeadm config images list --config "$1")
for image in $images; do
  name=${image##*/}
  echo "${name%%:*} $image"
done
