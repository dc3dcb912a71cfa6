# shellcheck shell=bash
# shellcheck disable=SC2153 # scripts/lab sets ROOT
# The node image stands in for kindest/node, and two others for haproxy and registry. The bundle holds the same parts.

BALANCER_IMAGE=quorate-lab/haproxy:latest
REGISTRY_IMAGE=quorate-lab/registry:latest
HOST_IMAGE=quorate-lab/host:latest
IMAGE_PATH='ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin'

# Debian's libraries and programs, without their documentation.
copy_userland() {
  tar -C "${1:-$USERLAND}" --exclude=./usr/share --exclude="*/perl" --exclude="*/perl-base" --exclude=./var -c . | tar -C "$work/root" -x
}

copy_firewall_tools() {
  local tool
  copy_userland "$1"
  for tool in {iptables,ip6tables}{,-save,-restore}; do ln -sf xtables-nft-multi "$work/root/usr/sbin/$tool"; done
}

# pod_image NAME ENTRYPOINT FILE...: the files in /usr/local/bin, over glibc and whatever $work/root holds already.
pod_image() {
  local name=$1 entrypoint=$2 root=$work/root libraries=usr/lib/x86_64-linux-gnu
  mkdir -p "$root"/{usr/local/bin,usr/lib64,"$libraries",tmp}
  ln -sfn usr/lib "$root/lib"
  ln -sfn usr/lib64 "$root/lib64"
  # conda-forge's "static" binaries still need the loader.
  cp -L --remove-destination "$OS/$libraries/libc.so.6" "$root/$libraries/"
  cp -L --remove-destination "$OS/$libraries/ld-linux-x86-64.so.2" "$root/usr/lib64/"
  cp "${@:3}" "$root/usr/local/bin/"
  tar -C "$root" -c . | docker import -c "$IMAGE_PATH" -c "ENTRYPOINT $entrypoint" - "$name" >/dev/null
  docker save -o "$work/images/${name//[\/:]/_}.tar" "$name"
  docker rmi "$name" >/dev/null
  rm -rf "$root" && mkdir "$root"
}

link_busybox() {
  local applet
  mkdir -p "$work/root/usr/bin"
  for applet in "$@"; do ln -sf /usr/local/bin/busybox "$work/root/usr/bin/$applet"; done
}

kubeadm_images() { "$K8S/bin/kubeadm" config images list --kubernetes-version "v$KUBERNETES"; }

# build_etcd_image FOLDER: kubeadm picks etcd's flags by the tag, so the tag tells the truth.
build_etcd_image() {
  pod_image "registry.k8s.io/etcd:$("$1/bin/etcd" --version | sed -n 's/^etcd Version: //p')-0" '[]' "$1"/bin/{etcd,etcdctl,etcdutl}
}

build_pod_images() {
  local part tag busybox=$PARTS/usr/bin/busybox
  for part in kube-apiserver kube-controller-manager kube-scheduler; do
    pod_image "registry.k8s.io/$part:v$KUBERNETES" '[]' "$K8S/bin/$part"
  done
  build_etcd_image "$ETCD"
  if is_compiled; then
    pod_image "registry.k8s.io/coredns/coredns:v${COREDNS##*-}" '["coredns"]' "$COREDNS/bin/coredns"
  else
    pod_image registry.k8s.io/coredns/coredns:v1.8.4 '["start-coredns"]' "$COREDNS/bin/coredns" "$busybox" "$ROOT/lab/node/start-coredns"
  fi
  # containerd.toml names the second, and kubeadm may name a later one.
  for tag in $({ printf '%s\n' 3.10 3.10.1 && kubeadm_images | sed -n 's/.*pause://p'; } | sort -u); do
    pod_image "registry.k8s.io/pause:$tag" '["pause"]' "$PARTS/usr/bin/catatonit" "$busybox" "$ROOT/lab/node/pause"
  done
  link_busybox sh cat echo hostname httpd ip nslookup sleep wget
  pod_image docker.io/library/busybox:stable '[]' "$busybox"
  copy_firewall_tools "$USERLAND"
  pod_image "registry.k8s.io/kube-proxy:v$KUBERNETES" '[]' "$K8S/bin/kube-proxy"
  build_default_addon_images
  if is_compiled; then build_ingress_image; fi
}

build_balancer_image() {
  copy_userland
  ln -sfn usr/lib "$work/root/lib"
  ln -sfn usr/lib64 "$work/root/lib64"
  # As in the official image, HAProxy runs as user 99 and stops on SIGUSR1.
  tar -C "$work/root" -c . | docker import -c "$IMAGE_PATH" -c 'USER 99' -c 'STOPSIGNAL SIGUSR1' - "$BALANCER_IMAGE" >/dev/null
}

build_registry_image() {
  rm -rf "$work/root" && mkdir "$work/root"
  echo '{version: 0.1, storage: {filesystem: {rootdirectory: /var/lib/registry}}, http: {addr: ":5000"}}' >"$work/root/registry.yml"
  pod_image "$REGISTRY_IMAGE" '["docker-registry", "serve", "/registry.yml"]' "$PARTS/usr/bin/docker-registry"
  # It runs on the engine, and no node needs it.
  docker load -qi "$work"/images/quorate-lab_registry_*.tar >/dev/null
  rm "$work"/images/quorate-lab_registry_*.tar
}

# prepare_image NAME SOURCES SCRIPT OPTION...: what the script makes of Debian.
prepare_image() {
  local builder
  builder=$(docker run -d --privileged --network none "${@:4}" quorate-lab/os bash "$3")
  [[ $(docker wait "$builder") == 0 ]] || die "$1 failed: $(docker logs "$builder" 2>&1 | tail)"
  docker commit -c 'ENV container=docker' -c 'ENTRYPOINT ["/usr/local/bin/entrypoint"]' -c 'CMD []' \
    -c 'STOPSIGNAL SIGRTMIN+3' -c "LABEL lab.sources=$2" "$builder" "$1" >/dev/null
  docker rm "$builder" >/dev/null
}

build_bundle() {
  docker save -o "$work/images/haproxy.tar" "$BALANCER_IMAGE"
  rm -rf "$work/root" && mkdir "$work"/{root,bin,cni}
  copy_userland "$KEEPALIVED"
  pod_image quorate-lab/keepalived:latest '[]' "$PARTS/usr/bin/catatonit"
  if [[ $ETCD_STEP ]]; then build_etcd_image "$ETCD_STEP"; fi
  if is_compiled; then build_pulled_addon_images; fi
  ln -s "$K8S"/bin/{kubeadm,kubelet,kubectl} "$CONTAINERD"/bin/{containerd,containerd-shim-runc-v2,ctr} "$OS/usr/sbin/runc" "$work/bin/"
  ln -s "$OS"/usr/lib/cni/{ptp,host-local,portmap,loopback,bridge} "$work/cni/"
  quorate bundle create --kubernetes-version "$KUBERNETES" --from "$work" --output "$BUNDLE" >/dev/null
  # Most tests need none of the add-ons that are off by default, and upload a third less without them.
  [[ $KUBERNETES == "$DEFAULT_MINOR".* ]] || return 0
  rm "$work"/images/*{traefik,metallb,metrics-server}*
  mkdir -p "${LEAN_BUNDLE%/*}"
  quorate bundle create --kubernetes-version "$KUBERNETES" --from "$work" --output "$LEAN_BUNDLE" >/dev/null
}

# is_built IMAGE SOURCES
is_built() { [[ $(docker image inspect -f '{{index .Config.Labels "lab.sources"}}' "$1" 2>/dev/null) == "$2" ]]; }

# image_sources [FILE...]: a fingerprint of what the images are made from.
image_sources() { cat - "$ROOT"/lab/{images.sh,addons.sh,node/*,host/*} "$@" <<<"${OS##*/} ${PARTS##*/} ${USERLAND##*/}" | fingerprint; }

begin_work() {
  say "building $1"
  work=$LAB/work
  rm -rf "$work" && mkdir -p "$work"/{root,images}
}

end_work() {
  rm -rf "$work"
  docker image prune -f >/dev/null
}

build_shared_images() {
  is_built "$HOST_IMAGE" "$(image_sources)" && return
  begin_work "$HOST_IMAGE, $BALANCER_IMAGE and $REGISTRY_IMAGE"
  build_balancer_image
  build_registry_image
  tar -C "$OS" -c . | docker import -c "$IMAGE_PATH" - quorate-lab/os >/dev/null
  prepare_image "$HOST_IMAGE" "$(image_sources)" /in/lab/host/prepare -v "$ROOT/lab:/in/lab:ro" -v "$PARTS:/in/parts:ro"
  end_work
}

build_node_image_and_bundle() {
  local sources stamps=("$DEFAULT_ADDONS/complete")
  if is_compiled; then
    stamps+=({"$K8S","$ETCD","${ETCD_STEP:-$ETCD}","$COREDNS","$CONTAINERD","$METALLB","$METRICS_SERVER"}/complete)
  fi
  sources=$(image_sources "${stamps[@]}")
  [[ -f $BUNDLE ]] && is_built "$NODE_IMAGE" "$sources" && return
  begin_work "$NODE_IMAGE and its bundle"
  rm -f "$BUNDLE" "$LEAN_BUNDLE"
  build_pod_images
  prepare_image "$NODE_IMAGE" "$sources" /in/files/prepare -v "$work/images:/in/images:ro" -v "$K8S/bin:/in/bin:ro" \
    -v "$CONTAINERD/bin:/in/containerd:ro" -v "$ROOT/lab/node:/in/files:ro"
  build_bundle
  end_work
}
