# shellcheck shell=bash
# Stand-ins for the images that the conformance tests run, under the names in Kubernetes' test/utils/image/manifest.go.
# They share one layer of Debian's programs, and make one archive in the format of `docker save`.

TEST_PACKAGES=bash,bind9-dnsutils,busybox,curl,iproute2,libc-bin,netcat-openbsd,nginx
TEST_REGISTRY=registry.k8s.io/e2e-test-images

debian_layer() {
  local applet userland
  userland=$LAB/test-userland-$(fingerprint <<<"$TEST_PACKAGES")
  debian "$userland" extract "$TEST_PACKAGES"
  tar -C "$userland" --exclude=./usr/share --exclude='./dev/*' --exclude=./etc/{hostname,resolv.conf} -c . | tar -x
  ln -s nc.openbsd usr/bin/nc
  for applet in $(chroot . busybox --list); do
    [[ -e usr/bin/$applet ]] || ln -s busybox "usr/bin/$applet"
  done
  echo 'hosts: files dns' >etc/nsswitch.conf
  printf '%s\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/:/bin/false >etc/passwd
  printf '%s\n' root:x:0: nobody:x:65534: >etc/group
}

# One test expects the words of busybox's shell from /bin/sh. Others expect the `sh` on PATH to pass on variables with
# names such as data-1, which Debian's busybox drops.
busybox_layer() {
  mkdir -p usr/local/bin
  ln -s /usr/bin/bash usr/local/bin/sh
}

agnhost_layer() {
  cp "$CONFORMANCE/bin/agnhost" .
  ln -s agnhost agnhost-2
  mkdir etc uploads
  openssl req -x509 -newkey rsa:2048 -nodes -days 3650 -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1,IP:::1 \
    -keyout localhost.key -out localhost.crt 2>/dev/null
  chmod 644 localhost.key
  cat ../debian/etc/passwd - <<<user-defined-in-image:x:1000:1000::/:/bin/sh >etc/passwd
  cat ../debian/etc/group - <<<$'user-defined-in-image:x:1000:\ngroup-defined-in-image:x:50000:user-defined-in-image' >etc/group
}

nautilus_layer() { echo '{"image": "nautilus.jpg"}' >data.json; }

nginx_layer() {
  mkdir -p etc/nginx
  echo 'user nobody; events {} http { access_log /dev/stdout; server { listen 80; return 200; } }' >etc/nginx/nginx.conf
}

nonewprivs_layer() { install -D -m 6755 "$CONFORMANCE/bin/nonewprivs" usr/local/bin/nnp; }

apiserver_layer() { cp "$CONFORMANCE/bin/sample-apiserver" .; }

etcd_layer() { install -D -t usr/local/bin "$ETCD/bin/etcd"; }

digest_of() { sha256sum "$1" | cut -d' ' -f1; }

# json_list WORD...
json_list() { printf '"%s",' "$@" | sed 's/.*/[&]/; s/,]/]/'; }

# test_image NAME SETTINGS LAYER...: adds the image and the layers that are new to the archive, and prints its entry.
test_image() {
  local layer config digests=() layers=(debian "${@:3}")
  for layer in "${layers[@]}"; do
    if [[ ! -f $layer.tar ]]; then
      mkdir -p "../layers/$layer"
      (cd "../layers/$layer" || exit; "${layer}_layer" >&2)
      tar -C "../layers/$layer" -cf "$layer.tar" .
    fi
    digests+=("sha256:$(digest_of "$layer.tar")")
  done
  # The label gives each image an id of its own. Without one, a pod's status could name an image's twin.
  cat >config <<JSON
{"architecture": "amd64", "os": "linux", "rootfs": {"type": "layers", "diff_ids": $(json_list "${digests[@]}")},
 "config": {"Env": ["PATH=/usr/local/bin:/usr/bin:/usr/sbin"], "Labels": {"name": "$1"}, $2}}
JSON
  config=$(digest_of config).json
  mv config "$config"
  echo "{\"RepoTags\": [\"$1\"], \"Config\": \"$config\", \"Layers\": $(json_list "${layers[@]/%/.tar}")}"
}

# The nodes have the pause image already.
test_images() {
  local agnhost='"Entrypoint": ["/agnhost"]'
  test_image $TEST_REGISTRY/agnhost:2.66.1 "$agnhost"', "Cmd": ["pause"]' agnhost
  test_image $TEST_REGISTRY/agnhost:2.55 "$agnhost"', "Cmd": ["pause"]' agnhost
  test_image $TEST_REGISTRY/nautilus:1.8 "$agnhost"', "Cmd": ["test-webserver"]' agnhost nautilus
  test_image $TEST_REGISTRY/busybox:1.37.0-1 '"Cmd": ["sh"]' busybox
  test_image $TEST_REGISTRY/glibc-dns-testing:2.0.0 '"Cmd": ["bash"]'
  test_image $TEST_REGISTRY/nginx:1.15-4 '"Cmd": ["nginx", "-g", "daemon off;"]' nginx
  test_image $TEST_REGISTRY/nonewprivs:1.4 '"Cmd": ["nnp"]' nonewprivs
  test_image $TEST_REGISTRY/sample-apiserver:1.29.2 '"Entrypoint": ["/sample-apiserver"]' apiserver
  test_image registry.k8s.io/etcd:3.6.8-0 '"Cmd": ["etcd"]' etcd
}

build_test_images() {
  local work=$CONFORMANCE/work
  say "making the images of Kubernetes' tests"
  rm -rf "$work" && mkdir -p "$work/archive"
  (cd "$work/archive" || exit; test_images | paste -sd, | sed 's/.*/[&]/' >manifest.json)
  tar -C "$work/archive" -cf "$CONFORMANCE/images.tar" .
  rm -rf "$work"
}
