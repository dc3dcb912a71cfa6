# shellcheck shell=bash
# shellcheck disable=SC2153 # scripts/lab sets ROOT
# Compiles programs from their makers' Go modules. Each folder of lab/go pins one release, and names its programs as tools.

# Without debugging information, the builds take less time and the images less room.
GO_FLAGS=(-trimpath -buildvcs=false -gcflags=all=-dwarf=false)
KUBERNETES_TAGS=selinux,notest,grpcnotrace
TOFU_PACKAGES=(opentofu=1.11.5 terraform-provider-kubernetes=3.1.0 golangci-lint=2.12.2)
TOFU=$LAB/tofu-$(fingerprint <<<"${TOFU_PACKAGES[*]}")

# install_go MODULE: takes conda-forge's Go where the machine has none that is new enough for the module.
install_go() {
  go -C "$1" list -m &>/dev/null && return
  [[ -f $LAB/go/complete ]] || say "installing Go in $LAB/go"
  conda "$LAB/go" 'go-nocgo=1.26'
  PATH=$LAB/go/bin:$PATH
}

# show_progress NAME TOTAL: turns the packages that `go build -v` names into a line for each tenth, and passes on the rest.
show_progress() {
  local line count=0
  while read -r line; do
    if [[ $line == *[[:space:]]* ]]; then
      echo "$line"
    elif ((++count * 10 / $2 > (count - 1) * 10 / $2)); then
      say "compiling $1: $count of $2 packages"
    fi
  done
}

# compile FOLDER [TAGS [LINKER_FLAGS]]: fills FOLDER/bin from the module of the same name, unless that has been done.
compile() {
  local name=${1##*/} module=$ROOT/lab/go/${1##*/} sources total
  local flags=("${GO_FLAGS[@]}" -tags "${2:-}" -ldflags "-s -w ${3:-}")
  sources=$(cat - "$module"/go.{mod,sum} <<<"${flags[*]}" | fingerprint)
  [[ $(cat "$1/complete" 2>/dev/null) == "$sources" ]] && return
  install_go "$module"
  say "downloading and compiling $name, which is done only once"
  rm -rf "$1"
  local -x CGO_ENABLED=0
  # Packages that Go has in its cache are not compiled, so they do not count.
  total=$(go -C "$module" list "${flags[@]}" -deps -f '{{if .Stale}}{{.ImportPath}}{{end}}' tool 2> >(grep -v '^go: downloading' >&2) | wc -l)
  go -C "$module" build -v "${flags[@]}" -o "$1/bin/" tool 2>&1 | show_progress "$name" $((total > 0 ? total : 1)) >&2
  # etcd's program is named after its module.
  [[ ! -f $1/bin/server ]] || mv "$1/bin/server" "$1/bin/etcd"
  echo "$sources" >"$1/complete"
}

# What the Terraform provider's tests need. `npm test` runs on a packaged version, and does without.
install_provider_tools() {
  [[ -z ${LAB_NO_TESTS:-} ]] && is_compiled || return 0
  conda "$TOFU" "${TOFU_PACKAGES[@]}"
  compile "$LAB/tfplugindocs-0.25.0"
  ln -sf "$TOFU"/bin/{tofu,golangci-lint} "$LAB/tfplugindocs-0.25.0/bin/tfplugindocs" "$LAB/bin/"
  # The lab has no route out, so the tests could not download these.
  go -C "$ROOT/terraform" mod download
}

# Kubernetes' programs learn their version from the linker.
version_flags() {
  local package major minor
  IFS=. read -r major minor _ <<<"$KUBERNETES"
  for package in k8s.io/component-base/version k8s.io/client-go/pkg/version; do
    printf -- '-X %s ' "$package".{gitVersion="v$KUBERNETES",gitMajor="$major",gitMinor="$minor"}
  done
}

compile_parts() {
  local part
  compile "$K8S" "$KUBERNETES_TAGS" "$(version_flags)"
  compile "$CONTAINERD" no_btrfs,no_devmapper,no_zfs
  for part in "$ETCD" ${ETCD_STEP:+"$ETCD_STEP"} "$COREDNS" "$NATS" "$KIND"; do compile "$part"; done
  mkdir -p "$K8S/path"
  ln -sf "$K8S/bin/kubectl" "$NATS/bin/nats-server" "$KIND/bin/kind" "$K8S/path/"
}
