# shellcheck shell=bash
# The first process of a machine. Arguments: FOLDER ROOTFS ADDRESS GATEWAY. Descriptor 8 is the cluster's switch.
set -euo pipefail
cd "$1"
name=${1##*/} rootfs=$2 address=$3 gateway=$4

join_cgroup() {
  echo "$1" >>cgroups
  mkdir -p "$1"
  if [[ -f $1/cpuset.effective_cpus ]]; then cp "$1"/../cpuset.{cpus,mems} "$1"; fi
  echo 0 >"$1/cgroup.procs"
}

# systemd manages the whole cgroup tree that it sees, so it must see only a branch of its own.
join_cgroups() {
  local branch controllers path
  branch=quorate-$(sha256sum <<<"$PWD" | cut -c1-16)
  if [[ -f /sys/fs/cgroup/cgroup.controllers ]]; then join_cgroup "/sys/fs/cgroup/$branch" && return; fi
  while IFS=: read -r _ controllers path; do
    controllers=${controllers#name=}
    path=/sys/fs/cgroup/${controllers:-unified}$path
    if [[ -d $path ]]; then join_cgroup "$path/$branch"; fi
  done <<<"$(</proc/self/cgroup)"
}

plug_in() {
  local port=port$RANDOM$RANDOM mac
  printf -v mac 02:00:00:00:00:%02x "${address##*.}"
  ip link add eth0 address "$mac" type veth peer name "$port" netns /proc/self/fd/8
  nsenter --net=/proc/self/fd/8 ip link set "$port" master switch up
  ip address add "$address/24" dev eth0
  ip link set lo up
  ip link set eth0 up
  # Nothing answers there, but without a route no connection to a Service could even start.
  ip route add default via "$gateway"
}

mount_disk() {
  install -d lower upper work root
  mount --bind "$rootfs" lower
  mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work overlay root
  # containerd mounts overlays in /var, and those cannot be on top of another overlay.
  [[ -d var ]] || { cp -aT lower/var var.new && mv var.new var; }
  mount --bind var root/var
  mount -t tmpfs -o mode=755 tmpfs root/run
}

mount_devices() {
  mount -t tmpfs -o mode=755 tmpfs root/dev
  cp -a /dev/{null,zero,full,random,urandom,tty} root/dev
  ln -s null root/dev/kmsg
  ln -s pts/ptmx root/dev/ptmx
  mount --mkdir -t devpts -o newinstance,ptmxmode=666,gid=5 devpts root/dev/pts
}

# The kernel is shared, so all its settings but the network's are read-only.
mount_kernel() {
  local target type options setting
  mount -t proc proc root/proc
  mount --bind root/proc/sys/net root/proc/sys/net
  mount --rbind root/proc/sys root/proc/sys
  mount -o remount,bind,ro root/proc/sys
  # The kubelet insists on these values, and gets private copies.
  for setting in vm/{overcommit_memory=1,panic_on_oom=0} kernel/{panic=10,panic_on_oops=1} \
    kernel/keys/root_{maxkeys=1000000,maxbytes=25000000}; do
    echo "${setting#*=}" >root/run/setting
    if [[ -e root/proc/sys/${setting%=*} ]]; then mount --bind root/run/setting "root/proc/sys/${setting%=*}"; fi
    rm root/run/setting
  done
  mount -t sysfs -o ro sysfs root/sys
  [[ -f /sys/fs/cgroup/cgroup.controllers ]] || mount -t tmpfs -o mode=755 tmpfs root/sys/fs/cgroup
  while read -r target type options; do
    mount --mkdir -t "$type" -o "$options" cgroup "root$target"
  done < <(findmnt -nl -t cgroup,cgroup2 -o TARGET,FSTYPE,FS-OPTIONS | grep ^/sys/fs/cgroup)
}

if [[ ! -v UNSHARED ]]; then
  join_cgroups
  UNSHARED=1 exec unshare --mount --net --uts --ipc --cgroup bash "$0" "$@"
fi
plug_in
exec 8<&-
mount_disk
mount_devices
mount_kernel
echo "$name" >/proc/sys/kernel/hostname
cd root
pivot_root . mnt
umount --lazy /mnt
hash -r

# After pivot_root, even a symbolic link in the image cannot lead out of the machine.
cd /
mount --make-rshared /
echo "$name" >/etc/hostname
printf '127.0.0.1 localhost\n%s %s\n' "$address" "$name" >/etc/hosts
rm -f /etc/resolv.conf && echo "nameserver $gateway" >/etc/resolv.conf
# These would act on this computer's kernel.
systemctl --root / --quiet mask systemd-{sysctl,binfmt,modules-load,logind,pstore,timesyncd}.service fstrim.timer \
  sys-kernel-{config,debug,tracing}.mount proc-sys-fs-binfmt_misc.automount {console-getty,getty-static,getty@tty1}.service
exec env -i container=quorate /usr/lib/systemd/systemd
