# shellcheck shell=bash
# Bare hosts behind a bastion. Their sshd lets nobody in from anywhere else. With LAB_HOSTS_IPV6 set, they are dual-stack.

HOSTS_NET=192.168.77
HOSTS_NET6=fd00:77
BASTION=$HOSTS_NET.2

remove_hosts() {
  docker ps -aq --filter label=lab.host | xargs -r docker rm -fv >/dev/null
  docker network prune -f --filter label=lab.host >/dev/null
}

# start_host NAME ADDRESS FOLDER
start_host() {
  local name=$1 address=$2 key=$3/host-keys/$1 ip6=()
  if [[ ${LAB_HOSTS_IPV6:-} ]]; then ip6=(--ip6 "$HOSTS_NET6::${address##*.}"); fi
  docker run -dt --name "$name" --hostname "$name" --label lab.host --network lab-hosts --ip "$address" "${ip6[@]}" \
    --privileged --cgroupns private --tmpfs /run --tmpfs /tmp -v /var --entrypoint bash "$HOST_IMAGE" \
    -c 'until [[ -f /home/ops/.ssh/authorized_keys ]]; do sleep 0.05; done; exec entrypoint' >/dev/null
  ssh-keygen -qt ed25519 -N '' -C '' -f "$key"
  # shellcheck disable=SC2016
  docker exec -i "$name" bash -ec 'install -m 600 /dev/stdin /etc/ssh/ssh_host_ed25519_key
    [[ $HOSTNAME == bastion ]] || echo "AllowUsers *@$1" >/etc/ssh/sshd_config.d/bastion.conf
    install -d -o ops -m 700 /home/ops/.ssh
    install -o ops -m 600 <(echo "$2") /home/ops/.ssh/authorized_keys' host "$BASTION" "$(cat "$3/id_ed25519.pub")" <"$key"
  # shellcheck disable=SC2016
  timeout 60 docker exec "$name" bash -c 'until systemctl --quiet is-active ssh 2>/dev/null; do sleep 0.2; done' || die "$name did not start"
}

# replace_hosts COUNT FOLDER
replace_hosts() {
  local folder number name pid pids=() ipv6=()
  [[ ${1:-} =~ ^[0-9]{1,2}$ && ${2:-} ]] || die "usage: scripts/lab hosts N DIR, with N up to 99"
  engine_pid >/dev/null || die "not running. Start it with: $0 up"
  mkdir -p "$2" && folder=$(cd "$2" && pwd)
  remove_hosts
  (($1 > 0)) || return 0
  rm -rf "$folder"/{host-keys,id_ed25519,id_ed25519.pub} && mkdir "$folder/host-keys"
  ssh-keygen -qt ed25519 -N '' -C '' -f "$folder/id_ed25519"
  if [[ ${LAB_HOSTS_IPV6:-} ]]; then ipv6=(--ipv6 --subnet "$HOSTS_NET6::/64"); fi
  docker network create --label lab.host --subnet $HOSTS_NET.0/24 "${ipv6[@]}" lab-hosts >/dev/null

  declare -A addresses=([bastion]=$BASTION)
  for number in $(seq "$1"); do addresses[host$number]=$HOSTS_NET.$((10 + number)); done
  for name in "${!addresses[@]}"; do
    start_host "$name" "${addresses[$name]}" "$folder" &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do wait "$pid"; done

  for name in "${!addresses[@]}"; do echo "${addresses[$name]} $(cat "$folder/host-keys/$name.pub")"; done >"$folder/known_hosts"
  rm -r "$folder/host-keys"
  {
    for name in bastion $(seq -f host%g "$1"); do printf 'Host %s\n  HostName %s\n' "$name" "${addresses[$name]}"; done
    printf 'Host host*\n  ProxyJump bastion\n'
    printf 'Host *\n  User ops\n  IdentityFile "%s"\n  IdentitiesOnly yes\n  UserKnownHostsFile "%s"\n' "$folder/id_ed25519" "$folder/known_hosts"
  } >"$folder/ssh_config"
}
