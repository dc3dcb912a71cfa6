# shellcheck shell=bash
# shellcheck disable=SC2034 # the other files of the lab read what this one sets
# The versions of Kubernetes that the lab can make, and the parts that go with each.

# These two come from conda-forge's and Debian's packages, and every `up` makes them.
PACKAGED=(1.34.3 1.33.4)
# These are compiled from the modules in lab/go, when they are asked for.
COMPILED=(1.35.12 1.36.8 1.37.3)
# Quorate's default minor.
DEFAULT_MINOR=1.36
declare -A ETCD_OF=([1.35.12]=3.6.18 [1.36.8]=3.6.18 [1.37.3]=3.7.5)
# An upgrade from the packaged etcd passes through this one, so the bundle holds it too.
declare -A ETCD_STEP_OF=([1.35.12]=3.5.36)

# full_version NAME: takes a version, a minor, or `default`.
full_version() {
  local version name=${1#v}
  for version in "${PACKAGED[@]}" "${COMPILED[@]}"; do
    if [[ $version. == "${name/#default/$DEFAULT_MINOR}".* && $name != 1 ]]; then echo "$version" && return; fi
  done
  die "has no Kubernetes $1. Name one of ${PACKAGED[*]} ${COMPILED[*]}, or add a module for it to lab/go."
}

is_compiled() { [[ ${ETCD_OF[$KUBERNETES]:-} ]]; }

# select_version NAME: sets the names of its images, and the folders whose bin/ holds each part.
select_version() {
  KUBERNETES=$(full_version "$1")
  NODE_IMAGE=quorate-lab/node:v$KUBERNETES
  BUNDLE=$LAB/bundles/v$KUBERNETES.tar
  LEAN_BUNDLE=$LAB/bundles/lean/v$KUBERNETES.tar
  K8S=$LAB/kubernetes-$KUBERNETES
  ETCD_STEP=${ETCD_STEP_OF[$KUBERNETES]:+$LAB/etcd-${ETCD_STEP_OF[$KUBERNETES]}}
  if is_compiled; then
    ETCD=$LAB/etcd-${ETCD_OF[$KUBERNETES]} COREDNS=$LAB/coredns-1.14.3 CONTAINERD=$LAB/containerd-2.3.7
    NATS=$LAB/nats-server-2.15.3 KIND=$LAB/kind-0.31.0
  else
    ETCD=$PARTS/usr COREDNS=$K8S CONTAINERD=$OS/usr
  fi
}
