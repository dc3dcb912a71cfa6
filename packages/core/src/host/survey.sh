# shellcheck shell=bash
# Prints what preflight needs to know of a host, as lines of NAME VALUE. Arguments: the paths that Quorate would own.
shopt -s nullglob dotglob
printf 'time %(%s)T\n' -1
echo "machine $(uname -m)"
echo "id $(cat /etc/machine-id 2>/dev/null)"
if [[ -d /run/systemd/system ]]; then echo "systemd yes"; fi
for tool in tar flock ip bridge iptables iptables-restore findmnt mount umount sha256sum timeout dd tac systemd-socket-activate; do
  command -v "$tool" >/dev/null || echo "lacks $tool"
done

while read -r name size _; do
  if [[ $name == MemTotal: ]]; then echo "memory $((size * 1024))"; fi
done </proc/meminfo
echo "disk $(($(stat -f -c '%a * %S' /var/lib)))"
{ read -r _ && read -r swap _ && echo "swap $swap"; } </proc/swaps 2>/dev/null

if [[ -f /sys/fs/cgroup/cgroup.controllers ]]; then
  echo "controllers $(</sys/fs/cgroup/cgroup.controllers)"
else
  controllers=(/sys/fs/cgroup/*/cgroup.procs) controllers=("${controllers[@]%/*}")
  echo "controllers ${controllers[*]##*/}"
fi

while read -r _ _ _ cidr _; do echo "address $cidr"; done < <(ip -4 -o address show scope global)
while read -r range _; do
  if [[ $range == */* ]]; then echo "route $range"; fi
done < <(ip -4 route show)
while read -r _ local _ state _; do
  if [[ $state == 0A ]]; then echo "port $((16#${local##*:}))"; fi
done < <(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null)

for path; do
  if [[ -d $path ]]; then
    for file in "$path"/*; do [[ $file == */lost+found ]] || echo "present ${file//$'\n'/ }"; done
  elif [[ -e $path || -L $path ]]; then
    echo "present $path"
  fi
done
for program in kubelet containerd k3s k0s rke2; do
  if path=$(command -v $program); then echo "present $path"; fi
done
if [[ -f /etc/quorate/ledger ]]; then echo "ledger yes"; fi
exit 0
