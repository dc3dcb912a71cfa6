# shellcheck shell=bash
# shellcheck disable=SC2154 # lab/images.sh sets work
# The add-ons' images, under upstream's names and with the tags of what is in them. A packaged Kubernetes gets only the
# two that are on by default.

DEFAULT_ADDONS=$LAB/default-addons
METALLB=$LAB/metallb-0.16.2
METRICS_SERVER=$LAB/metrics-server-0.9.0
TRAEFIK=$LAB/traefik-3.7.1

compile_addons() {
  compile "$DEFAULT_ADDONS"
  is_compiled || return 0
  compile "$METALLB"
  compile "$METRICS_SERVER"
  conda "$TRAEFIK" traefik="${TRAEFIK##*-}"
}

# version_of MODULE: as lab/go/default-addons requires it.
version_of() { awk -v module="$1" '$1 == module && $2 { print $2 }' "$ROOT/lab/go/default-addons/go.mod"; }

build_default_addon_images() {
  local busybox=$PARTS/usr/bin/busybox
  copy_firewall_tools "$FIREWALL"
  link_busybox sh
  pod_image "docker.io/cloudnativelabs/kube-router:$(version_of github.com/cloudnativelabs/kube-router/v2)" \
    '["kube-router"]' "$DEFAULT_ADDONS/bin/kube-router" "$busybox"
  pod_image "docker.io/rancher/local-path-provisioner:$(version_of github.com/rancher/local-path-provisioner)" \
    '[]' "$DEFAULT_ADDONS/bin/local-path-provisioner"
  link_busybox sh mkdir rm
  ln -s usr/bin "$work/root/bin"
  pod_image "docker.io/library/busybox:$("$busybox" | sed -n '1s/^BusyBox v\([0-9.]*\).*/\1/p')" '[]' "$busybox"
}

# Quorate would ask the engine for a later Traefik than this, so it goes into the node image.
build_ingress_image() {
  pod_image "docker.io/library/traefik:v${TRAEFIK##*-}" '["traefik"]' "$TRAEFIK/bin/traefik"
}

# These are the releases that Quorate names, so the engine has them as if it had pulled them, and no node image does.
build_pulled_addon_images() {
  local part archive
  for part in controller speaker; do
    pod_image "quay.io/metallb/$part:v${METALLB##*-}" "[\"$part\"]" "$METALLB/bin/$part"
  done
  pod_image "registry.k8s.io/metrics-server/metrics-server:v${METRICS_SERVER##*-}" '["metrics-server"]' \
    "$METRICS_SERVER/bin/metrics-server"
  for archive in "$work"/images/*{metallb,metrics-server}*; do docker load -qi "$archive" >/dev/null; done
}
