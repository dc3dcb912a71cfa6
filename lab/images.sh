# shellcheck shell=bash
# shellcheck disable=SC2153 # scripts/lab sets ROOT
# The node image stands in for kindest/node, and two others for haproxy and registry. The bundle holds the same parts.

NODE_IMAGE=quorate-lab/node:v$KUBERNETES
BALANCER_IMAGE=quorate-lab/haproxy:latest
REGISTRY_IMAGE=quorate-lab/registry:latest
HOST_IMAGE=quorate-lab/host:latest
BUNDLE=$LAB/bundles/v$KUBERNETES.tar
IMAGE_PATH='ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin'

# Debian's libraries and programs, without their documentation.
copy_userland() {
  tar -C "${1:-$USERLAND}" --exclude=./usr/share --exclude="*/perl" --exclude="*/perl-base" --exclude=./var -c . | tar -C "$work/root" -x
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

build_pod_images() {
  local part tag tool busybox=$PARTS/usr/bin/busybox
  for part in kube-apiserver kube-controller-manager kube-scheduler; do
    pod_image "registry.k8s.io/$part:v$KUBERNETES" '[]' "$K8S/bin/$part"
  done
  # kubeadm picks etcd's flags by the tag, so the tag tells the truth.
  tag=$("$PARTS/usr/bin/etcd" --version | sed -n 's/^etcd Version: //p')
  pod_image "registry.k8s.io/etcd:$tag-0" '[]' "$PARTS"/usr/bin/{etcd,etcdctl,etcdutl}
  pod_image registry.k8s.io/coredns/coredns:v1.8.4 '["start-coredns"]' "$K8S/bin/coredns" "$busybox" "$ROOT/lab/node/start-coredns"
  for tag in 3.10 3.10.1; do
    pod_image "registry.k8s.io/pause:$tag" '["pause"]' "$PARTS/usr/bin/catatonit" "$busybox" "$ROOT/lab/node/pause"
  done
  link_busybox sh cat echo hostname httpd ip nslookup sleep wget
  pod_image docker.io/library/busybox:stable '[]' "$busybox"
  copy_userland
  for tool in {iptables,ip6tables}{,-save,-restore}; do ln -sf xtables-nft-multi "$work/root/usr/sbin/$tool"; done
  pod_image "registry.k8s.io/kube-proxy:v$KUBERNETES" '[]' "$K8S/bin/kube-proxy"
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
  ln -s "$K8S"/bin/{kubeadm,kubelet,kubectl} "$OS"/usr/bin/{containerd,containerd-shim-runc-v2,ctr} "$OS/usr/sbin/runc" "$work/bin/"
  ln -s "$OS"/usr/lib/cni/{ptp,host-local,portmap,loopback,bridge} "$work/cni/"
  quorate bundle create --kubernetes-version "$KUBERNETES" --from "$work" --output "$BUNDLE" >/dev/null
}

build_images() {
  local sources
  sources=$(cat "$ROOT"/lab/{tools.sh,images.sh} "$ROOT"/lab/{node,host}/* | fingerprint)
  [[ -f $BUNDLE && $(docker image inspect -f '{{index .Config.Labels "lab.sources"}}' "$NODE_IMAGE" 2>/dev/null) == "$sources" ]] && return
  say "building $NODE_IMAGE, $HOST_IMAGE and a bundle"
  work=$LAB/work
  rm -rf "$work" "$BUNDLE" && mkdir -p "$work"/{root,images}
  build_pod_images
  build_balancer_image
  build_registry_image
  tar -C "$OS" -c . | docker import -c "$IMAGE_PATH" - quorate-lab/os >/dev/null
  prepare_image "$HOST_IMAGE" "$sources" /in/lab/host/prepare -v "$ROOT/lab:/in/lab:ro" -v "$PARTS:/in/parts:ro"
  prepare_image "$NODE_IMAGE" "$sources" /in/files/prepare -v "$work/images:/in/images:ro" -v "$K8S/bin:/in/bin:ro" \
    -v "$ROOT/lab/node:/in/files:ro"
  build_bundle
  rm -rf "$work"
  docker image prune -f >/dev/null
}

build_earlier_images() {
  local KUBERNETES=$EARLIER_KUBERNETES
  local K8S=$LAB/kubernetes-$KUBERNETES NODE_IMAGE=quorate-lab/node:v$KUBERNETES BUNDLE=$LAB/bundles/v$KUBERNETES.tar
  build_images
}
