# shellcheck shell=bash
# Prints what preflight needs to know of a host, as lines of NAME VALUE.
# Arguments: a Service's address in each family, with a comma, the kubelet's resolvConf or nothing, and the paths that Quorate would own.
shopt -s nullglob dotglob
printf 'time %(%s)T\n' -1
echo "machine $(uname -m)"
echo "id $(cat /etc/machine-id 2>/dev/null)"
if [[ -d /run/systemd/system ]]; then echo "systemd yes"; fi
tables=(iptables)
if [[ $1 == *:* ]]; then tables+=(ip6tables); fi
for tool in tar flock ip bridge "${tables[@]}" "${tables[@]/%/-restore}" findmnt mount umount sha256sum timeout dd tac grep unshare systemd-socket-activate; do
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

while read -r _ link _ cidr _; do printf '%s\n' "address $cidr" "link $cidr $link"; done < <(ip -o address show scope global)
while read -r _ _ _ cidr _; do echo "secondary $cidr"; done < <(ip -4 -o address show scope global secondary)
for service in ${1//,/ }; do ip route get "$service" &>/dev/null || echo "unrouted $service"; done
while read -r range _; do
  if [[ $range == */* ]]; then echo "route $range"; fi
done < <(ip -4 route show; ip -6 route show 2>/dev/null)
while read -r _ local _ state _; do
  if [[ $state == 0A ]]; then echo "port $((16#${local##*:}))"; fi
done < <(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null)

for tool in "${tables[@]}"; do
  if [[ $tool == iptables ]]; then loopback=127.0.0.1; else loopback=::1; fi
  rules=$($tool -w 5 -S FORWARD 2>&1) || echo "iptables ${rules%%$'\n'*}"
  # Listing needs none of the modules that a rule does. These have what Quorate's and kube-proxy's have, and go into a
  # network namespace that ends with the command.
  said=$(printf '%s\n' '*filter' '-A FORWARD -m conntrack --ctstate NEW -m comment --comment trial -j REJECT' COMMIT \
    '*mangle' '-A PREROUTING -m addrtype --dst-type LOCAL -j MARK --set-mark 1' COMMIT \
    '*nat' '-A POSTROUTING -m mark --mark 1 -j MASQUERADE' \
    "-A OUTPUT -p tcp -m statistic --mode random --probability 0.5 -j DNAT --to-destination $loopback" COMMIT |
    unshare --net "$tool-restore" -w 5 2>&1) || echo "rejected ${said%%$'\n'*}"
done
if systemctl --quiet is-active firewalld 2>/dev/null; then
  while read -r line; do echo "firewalld $line"; done < <(firewall-cmd --list-all-zones && echo && firewall-cmd --list-all-policies)
fi

# As kubeadm chooses it.
resolver=/etc/resolv.conf
if systemctl --quiet is-active systemd-resolved 2>/dev/null; then resolver=/run/systemd/resolve/resolv.conf; fi
resolver=${2:-$resolver}
echo "resolver $resolver"
while read -r key value _ || [[ $key ]]; do
  if [[ $key == nameserver ]]; then echo "nameserver $value"; fi
done < <(cat "$resolver" 2>/dev/null)

for path in "${@:3}"; do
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
if [[ -f /etc/quorate/owner ]]; then echo "claimed yes"; fi
if [[ -f /etc/quorate/rejoins ]] && command -v kubelet >/dev/null; then echo "rejoins $(</etc/quorate/rejoins)"; fi
if [[ -f /etc/kubernetes/kubelet.conf ]]; then echo "runs kubelet"; fi
if [[ -f /etc/kubernetes/manifests/kube-apiserver.yaml ]]; then echo "runs api"; fi
exit 0
