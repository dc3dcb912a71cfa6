# shellcheck shell=bash
# shellcheck disable=SC2153 # scripts/lab sets ROOT
# The guest image stands in for Debian's cloud image: a disk with GRUB, cloud-init and sshd, and no container runtime.

GUEST_PACKAGES=(linux-image-cloud-amd64 cloud-init cloud-guest-utils udev systemd-resolved e2fsprogs grub-pc-bin busybox-static)
GUEST_IMAGE=$LAB/guests/$(cat - "$ROOT"/lab/{guests.sh,guest/*} <<<"$OS_PACKAGES" | fingerprint).qcow2

# unpack_guest_packages WORK: what $OS lacks. Installing would take a minute, so lab/guest/prepare does what matters of it.
unpack_guest_packages() {
  local apt=(apt-get -qq -o "Dir::State=$1/apt" -o "Dir::Cache=$1/apt" -o "Dir::State::status=$OS/var/lib/dpkg/status"
    -o "Dir::Etc::SourceList=$OS/etc/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null -o Acquire::Languages=none
    -o "Dir::Etc::TrustedParts=$OS/etc/apt/trusted.gpg.d" -o APT::Sandbox::User=root)
  mkdir -p "$1"/apt/{lists,archives}/partial
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends "${GUEST_PACKAGES[@]}"
  for package in "$1"/apt/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar -C "$1/root" -x --keep-directory-symlink --exclude=./usr/share/{doc,i18n,locale,man}
  done
}

build_guest_image() {
  [[ -f $GUEST_IMAGE ]] && return
  say "building the guest image"
  local work=$LAB/guests/work
  rm -rf "$work" && mkdir -p "$work/root"
  tar -C "$OS" -c --exclude='containerd*' --exclude=./usr/{bin/ctr,bin/runc,sbin/runc,lib/cni} --exclude=./etc/cni . |
    tar -C "$work/root" -x
  unpack_guest_packages "$work"
  cp -r "$ROOT/lab/guest" "$work/root/in"
  chroot "$work/root" env -i PATH=/usr/sbin:/usr/bin bash /in/prepare
  mv "$work/root/in/disk" "$work/disk"
  rm -r "$work/root/in"
  mkfs.ext4 -qF -E offset=$((1 << 20)) -d "$work/root" "$work/disk" 1023M
  qemu-img convert -O qcow2 "$work/disk" "$work/image"
  rm -f "$LAB"/guests/*.qcow2
  mv "$work/image" "$GUEST_IMAGE"
  rm -rf "$work"
}
