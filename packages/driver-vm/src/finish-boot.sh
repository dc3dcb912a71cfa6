# shellcheck shell=bash
# Waits for the end of the first boot, and adds what a stock image may lack. Exit status 75 means not yet.
set -euo pipefail
done=/etc/cloud/cloud-init.disabled
if [[ ! -e $done ]]; then
  for _ in 1 2 3 4 5; do [[ -e /run/cloud-init/result.json ]] || sleep 1; done
  [[ -e /run/cloud-init/result.json ]] || exit 75

  if ! command -v iptables >/dev/null || ! command -v tar >/dev/null; then
    if command -v apt-get >/dev/null; then
      apt-get update -qq
      DEBIAN_FRONTEND=noninteractive apt-get install -y -qq -o DPkg::Lock::Timeout=120 iptables tar
    else
      dnf install -y -q iptables-nft tar
    fi >&2
  fi
  # The cloud images of RHEL 10 and its kin lack the modules that iptables' rules need.
  if command -v dnf >/dev/null && ! modprobe --quiet nft_compat; then dnf install -y -q "kernel-modules-extra-$(uname -r)" >&2; fi

  # What cloud-init did is on the disk, and later boots are quicker without it.
  sync
  touch $done
  sync
fi
