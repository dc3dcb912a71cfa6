# shellcheck shell=bash
# What the lab installs. All but a few host packages stays under $LAB.

HOST_PACKAGES=(mmdebstrap debian-archive-keyring iptables iproute2 runc tini openssh-client procps qemu-system-x86 qemu-utils)
OS_PACKAGES=systemd,systemd-sysv,dbus,containerd,runc,containernetworking-plugins,iptables,iproute2,kmod,procps,mount
OS_PACKAGES+=,conntrack,curl,ca-certificates,openssh-server,sudo
PART_PACKAGES=docker.io,docker-cli,containerd,nats-server,docker-registry,etcd-server,etcd-client,busybox-static,catatonit
PART_PACKAGES+=,fish,libfaketime
IMAGE_PACKAGES=haproxy,iptables,nftables
# A folder's name carries its contents' fingerprint, so a changed list makes a new one.
fingerprint() { sha256sum | cut -c1-12; }
OS=$LAB/os-$(fingerprint <<<"$OS_PACKAGES")
PARTS=$LAB/parts-$(fingerprint <<<"$PART_PACKAGES")
USERLAND=$LAB/userland-$(fingerprint <<<"$IMAGE_PACKAGES")
KEEPALIVED=$LAB/keepalived
FIREWALL=$LAB/firewall
PROMETHEUS=$LAB/prometheus
SEAWEEDFS=4.18
HELM=4.2.0

check_machine() {
  local missing=()
  [[ $(uname -sm) == "Linux x86_64" ]] || missing+=("Linux on x86-64")
  [[ $EUID == 0 ]] || missing+=("root")
  command -v apt-get >/dev/null || missing+=("Debian 12 or later, for apt-get")
  command -v micromamba >/dev/null ||
    missing+=("micromamba on PATH (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)")
  [[ $EUID != 0 ]] || unshare --net --mount --pid --fork true 2>/dev/null || missing+=("the right to create namespaces")
  ((${#missing[@]} == 0)) || die "cannot run here. It needs:$(printf '\n  - %s' "${missing[@]}")"
}

missing_host_packages() {
  local package
  for package in "${HOST_PACKAGES[@]}"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || echo "$package"
  done
}

announce_installs() {
  local packages
  packages=$(missing_host_packages | xargs)
  [[ -z $packages ]] || say "will install with apt-get: $packages"
  [[ -d $OS && -d $PARTS && -f $LAB/tools/complete ]] ||
    say "will put a Docker engine, nats-server, Deno, two versions of Kubernetes, two add-ons and images (about 7 GB) in $LAB"
}

install_host_packages() {
  local packages
  mapfile -t packages < <(missing_host_packages)
  ((${#packages[@]})) || return 0
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
}

# debian FOLDER VARIANT PACKAGES: the folder appears only when it is whole.
debian() {
  [[ -d $1 ]] && return
  rm -rf --one-file-system "$1.partial"
  # In a mount namespace of its own, an interrupted run leaves nothing mounted.
  unshare --mount mmdebstrap --quiet --variant="$2" --include="$3" --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --dpkgopt='path-exclude=/usr/share/man/*' trixie "$1.partial"
  mv "$1.partial" "$1"
}

install_debian_os() { debian "$OS" minbase "$OS_PACKAGES"; }

install_debian_parts() {
  debian "$PARTS" extract "$PART_PACKAGES"
  debian "$USERLAND" extract "$IMAGE_PACKAGES"
  debian "$KEEPALIVED" extract keepalived
  debian "$FIREWALL" extract iptables,ipset
  # Debian 13's runc needs a newer glibc than Debian 12 has, so that one comes from the host.
  ln -sf "$PARTS"/usr/bin/{docker,containerd,containerd-shim-runc-v2,docker-registry} \
    "$PARTS"/usr/sbin/{dockerd,docker-proxy,nats-server} "$LAB/bin/"
}

# conda FOLDER PACKAGE...
conda() {
  [[ -f $1/complete ]] && return
  rm -rf "$1"
  micromamba create -qy -r "$LAB/conda" -p "$1" -c conda-forge "${@:2}" >/dev/null
  touch "$1/complete"
}

install_conda_parts() {
  local version
  for version in "${PACKAGED[@]}"; do
    conda "$LAB/kubernetes-$version" kubernetes-{server,node,client}="$version" coredns=1.8.4
  done
  conda "$LAB/tools" deno=2 shellcheck
  ln -sf "$LAB/kubernetes-${PACKAGED[0]}/bin/kubectl" "$LAB"/tools/bin/{deno,shellcheck} "$LAB/bin/"
}

# What only the tests use. `npm start` does without.
install_test_parts() {
  [[ -z ${LAB_NO_TESTS:-} ]] || return 0
  conda "$LAB/seaweedfs-$SEAWEEDFS" seaweedfs="$SEAWEEDFS"
  ln -sf "$LAB/seaweedfs-$SEAWEEDFS/bin/weed" "$LAB/bin/"
  conda "$LAB/helm-$HELM" kubernetes-helm="$HELM"
  ln -sf "$LAB/helm-$HELM/bin/helm" "$LAB/bin/"
  debian "$PROMETHEUS" extract prometheus
  ln -sf "$PROMETHEUS"/usr/bin/{prometheus,promtool} "$LAB/bin/"
}
