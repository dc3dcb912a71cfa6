# shellcheck shell=bash
# Arguments: the node image's own command, which this runs last. Fills a new node's /var, and shares containerd's images.
#
# The cache holds generations, each a root folder of containerd that never changes once `current` has named it. A node
# gets a copy of the databases, and links to the blobs and layers. So does the next generation, which adds the inbox.
set -euo pipefail
shopt -s nullglob
cache=/quorate-image-cache own=/var/lib/containerd image=/run/node-image
blobs=io.containerd.content.v1.content/blobs/sha256 layers=io.containerd.snapshotter.v1.overlayfs/snapshots

# copy FROM TO [TAR_OPTION...]
copy() { tar -C "$1" -c --anchored "${@:3}" . | tar -C "$2" -x; }

copy_databases() { copy "$1" "$2" --exclude="./$blobs/*" --exclude="./$layers/*" --exclude='./*.introspection'; }

link_content() {
  local folder entries
  for folder in $blobs $layers; do
    entries=("$1/$folder"/*)
    ((${#entries[@]} == 0)) || ln -srt "$2/$folder" "${entries[@]}"
  done
}

start_containerd() {
  echo 'version = 2
disabled_plugins = ["io.containerd.grpc.v1.cri"]' >/run/filler.toml
  export CONTAINERD_ADDRESS=/run/filler/socket CONTAINERD_NAMESPACE=k8s.io
  containerd --config /run/filler.toml --root "$1" --state /run/filler --address $CONTAINERD_ADDRESS &>/run/filler.log &
  timeout 30 bash -c "until [[ -S $CONTAINERD_ADDRESS ]]; do sleep 0.05; done"
}

stop_containerd() { jobs -p | xargs -r kill && wait; }

# For a pod with a user namespace, containerd maps the owners of what is under its folder of layers, and of nothing else.
# So nodes mount the cache there, in an empty snapshot, since containerd removes any folder that it does not know.
reserve_mount_point() {
  [[ $(ctr -n quorate snapshots prepare --mounts image-cache) =~ $layers/[0-9]+/fs ]] || return
  echo "${BASH_REMATCH[0]}" >"$1/mount-point"
  rm -r "${1:?}/${BASH_REMATCH[0]%/fs}"
}

# add ID=NAME.tar ROOT: notes the id that the image had on the engine.
add() {
  [[ $1 =~ ([^/]+)=(.+)\.tar$ ]] && ctr images import "$1" >/dev/null &&
    mkdir -p "$2/piped" && echo "${BASH_REMATCH[1]}" >"$2/piped/${BASH_REMATCH[2]}"
}

fill() {
  local work=$cache/work generation archive archives
  exec 9<$cache
  flock 9
  archives=("$cache"/inbox/*.tar)
  [[ ! -e $cache/current || ${#archives[@]} -gt 0 ]] || return 0
  rm -rf $work && mkdir -p $work $cache/inbox
  trap stop_containerd EXIT
  if [[ -e $cache/current ]]; then
    copy_databases $cache/current $work
    link_content $cache/current $work
    start_containerd $work
  else
    cp -aT $image$own $work
    start_containerd $work
    reserve_mount_point $work
  fi
  # What fails here, a node imports or unpacks for itself.
  for archive in "${archives[@]}"; do add "$archive" $work || true; done
  ctr images list | grep -o ' sha256:[0-9a-f]* ' | sort -u | xargs -rn1 -P"$(nproc)" ctr snapshots unpack >/dev/null || true
  stop_containerd
  rm -f "${archives[@]}" $cache/inbox/tmp.*
  sync -f $work
  generation=$(</proc/sys/kernel/random/uuid)
  mv $work "$cache/$generation"
  ln -sfn "$generation" $cache/current
}

mount_cache() {
  shared=$own/$(<$own/mount-point)
  mkdir -p "$shared" && mount -o bind,ro $cache "$shared"
}

# The link `origin` comes last. It dangles if the cache has been removed, and the node then starts again from its image.
populate() {
  local origin=.
  mkdir -p $image && mount --bind / $image
  copy $image/var /var --exclude=./lib/containerd
  rm -rf $own && mkdir -p $own
  # In the background, since `||` would turn `set -e` off for it.
  fill &
  wait $! || echo "The image cache could not be filled."
  if [[ -e $cache/current ]]; then
    origin=$(realpath $cache/current)
    copy_databases "$origin" $own
    mount_cache
    link_content "$shared/${origin##*/}" $own
  elif [[ -d $image$own ]]; then
    cp -aT $image$own $own
  fi
  umount $image
  ln -s "$origin" $own/origin
}

if [[ ! -e $own/origin ]]; then populate; elif [[ -e $own/mount-point ]]; then mount_cache; fi
mount -o remount,bind,ro $cache
exec "$@"
