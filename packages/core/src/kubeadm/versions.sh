# shellcheck shell=bash
# Arguments: IMAGE_REPOSITORY BINARIES_FOLDER, either of which may be empty.
# Prints what this machine would run, as lines of NAME VALUE.
set -euo pipefail
PATH=${2:+$2:}$PATH
version=$(kubeadm version -o short)
echo "version $version"
if [[ -f /etc/systemd/system/kubelet.slice ]]; then echo "cgroup-root /kubelet"; fi
# Without a version, kubeadm would ask the internet for one.
wanted=$(kubeadm config images list --kubernetes-version "$version" ${1:+--image-repository "$1"})
present=$(ctr -n k8s.io images list -q)
for image in $wanted; do echo "wanted $image"; done
for image in $present; do
  echo "present $image"
  if [[ $2 && -f ${2%/*}/images/${image//[\/:]/_}.tar ]]; then echo "bundled $image"; fi
done
