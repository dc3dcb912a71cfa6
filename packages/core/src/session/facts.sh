# shellcheck shell=bash
# Arguments: ETCD_DATA_FOLDER ADDRESSES COMPONENTS UNITS COPIED_FILE...
# Prints lines of NAME VALUE: the machine's marks, how many logs etcd has, and `drift PART WHAT` for each difference from
# what the marks say was set up. COMPONENTS have static pods, and UNITS are the balancer's services.
shopt -s nullglob
own=/etc/quorate addresses=$2 components=$3 units=$4 copied=("${@:5}")
declare -A marks sums
for mark in "$own"/marks/*; do
  marks[${mark##*/}]=$(<"$mark")
  echo "${mark##*/} ${marks[${mark##*/}]}"
done
if [[ -f /var/lib/quorate/loaded-images ]]; then echo "images $(</var/lib/quorate/loaded-images)"; fi
logs=("$1"/member/wal/*.wal)
echo "etcd-logs ${#logs[@]}"

drift() { echo "drift $part $*"; }

# Begins the checks of a part, if the machine has its mark. A receipt counts only for the value that it was made for.
has() {
  part=$1 sums=()
  [[ ${marks[$part]:-none} != none ]] || return
  if [[ ${marks[$part]} == stale ]]; then
    drift "the $part that Quorate set up has yet to be put back"
    return 1
  fi
  [[ -f $own/receipts/$part ]] || return 0
  local value sum path
  {
    read -r value
    while read -r sum path; do [[ $value != "${marks[$part]}" ]] || sums[$path]=$sum; done
  } <"$own/receipts/$part"
}

check_files() {
  local path
  for path; do
    if [[ ! -e $path ]]; then
      drift "$path is gone"
    elif [[ ${sums[$path]:-} && $(sha256sum <"$path") != "${sums[$path]}"* ]]; then
      drift "$path has been changed"
    fi
  done
}

check_enabled() { systemctl --quiet is-enabled "$1" 2>/dev/null || drift "the service $1 is not enabled"; }
check_running() { [[ $(systemctl is-active "$1") != @(inactive|failed) ]] || drift "the service $1 is stopped"; }

check_routes() {
  local block node routes family tables chain chains=(nat:POSTROUTING filter:FORWARD) configs=(/etc/cni/net.d/*.{conf,conflist,json})
  # Another pod network may have set Quorate's file aside for its own.
  ((${#configs[@]} > 0)) || drift "/etc/cni/net.d/10-quorate.conflist is gone"
  if [[ ${marks[network]} == *watched ]]; then
    chains+=(mangle:PREROUTING)
    check_running quorate-network
  fi
  [[ -f $own/routes ]] || return
  routes=$'\n'$(for family in 4 6; do ip -$family route show proto 177 2>/dev/null; done)
  while read -r block node _; do
    if [[ " $addresses " != *" $node "* ]]; then
      [[ $routes == *$'\n'"$block "* ]] || drift "the route to the pods in $block is gone"
      continue
    fi
    if [[ $block == *:* ]]; then tables=ip6tables; else tables=iptables; fi
    for chain in "${chains[@]}"; do
      [[ $($tables -w 2 -t "${chain%:*}" -S "${chain#*:}" 2>/dev/null || echo quorate) == *quorate* ]] ||
        drift "the firewall's rules for pods are gone"
    done
  done <$own/routes
}

# A recreated container keeps only /var: it has the node's data, and none of its configuration.
if [[ ${marks[emptied]:-} || (! -d $own/marks && -L /var/lib/kubelet/pki/kubelet-client-current.pem) ]]; then
  part=everything
  drift "its machine has its data, and none of its settings"
fi
[[ $addresses && ${marks[joined]:-} && ! ${marks[dormant]:-} && ! ${marks[rolling]:-} ]] || exit 0
# While the machine boots or shuts down, missing services and routes are not drift.
settled=
[[ $(systemctl is-system-running) == @(initializing|starting|stopping) ]] || settled=yes

if [[ ${marks[prepared]:-} != "by hand" ]]; then
  for address in $addresses; do
    [[ $settled && ! $(ip -o address show to "$address") ]] || continue
    part=address
    drift "its machine no longer has the address $address"
  done
  [[ ${part:-} != address ]] || exit 0
  part=manifests
  for component in $components; do check_files "/etc/kubernetes/manifests/$component.yaml"; done
fi
if has kubelet; then check_enabled kubelet; fi
if ((${#copied[@]} > 0)) && has files; then check_files "${copied[@]}"; fi
if has proxy; then check_files /etc/systemd/system/containerd.service.d/quorate-proxy.conf; fi
if has registries; then
  check_files $own/registries "${!sums[@]}"
  for entry in "$own"/registries/*; do
    link=/etc/containerd/certs.d/${entry##*/}
    if [[ -d $entry ]]; then link+=/hosts.toml; else link=/var/lib/kubelet/config.json; fi
    check_files "$link"
  done
fi
if has network; then
  check_files $own/{network,routes,cni.json} "${!sums[@]}"
  check_enabled quorate-network
  [[ ! $settled ]] || check_routes
fi
if [[ $units ]] && has balancer; then
  check_files $own/{container,balancer/haproxy.cfg} "${!sums[@]}"
  for unit in $units; do
    check_enabled "$unit"
    [[ ! $settled ]] || check_running "$unit"
  done
fi
exit 0
