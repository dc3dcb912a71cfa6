# shellcheck shell=bash disable=SC2154
# kubeadm's documented procedure, done well: agents join together, and nothing sleeps. The script that sources this sets
# `servers`, `nodes`, `net` and `secret`, and defines `on NUMBER COMMAND...`. ADDONS is a file of the add-ons' objects.
here=$(dirname "$0") admin=(kubectl --kubeconfig /etc/kubernetes/admin.conf)

jobs=()
beside() { "$@" & jobs+=($!); }
await_all() {
  for job in "${jobs[@]}"; do wait "$job"; done
  jobs=()
}

# configure NUMBER ENDPOINT
configure() {
  on "$1" bash -s "$1" "$servers" "$nodes" "$net" "$2" "${secret:0:6}.${secret:6:16}" "${secret:64}" <"$here/stock-node.sh"
}

new_secret() { od -An -N64 -tx1 /dev/urandom | tr -d ' \n'; }

# As an add-on would, it comes once Services work. CoreDNS would otherwise start before them, and hang for 30 s.
# containerd notices a file that is written, but not one that is moved in.
install_network() {
  on 1 timeout 240 bash <<<'until timeout 0.3 bash -c ": 3<>/dev/tcp/10.96.0.1/443" 2>/dev/null; do sleep 0.2; done
    cp /etc/cni/10-pods.conflist /etc/cni/net.d/'
}

install_addons() { on 1 "${admin[@]}" create -f - <"$ADDONS"; }

join() { on "$1" kubeadm join --config /kubeadm.yaml </dev/null; }

# start_nodes FIRST LAST: the servers come first.
start_nodes() {
  local i
  if (($1 == 1)); then
    on 1 kubeadm init --config /kubeadm.yaml --upload-certs --skip-token-print --skip-certificate-key-print </dev/null
    beside install_network
    beside install_addons
  fi
  for ((i = servers + 1; i <= $2; i++)); do beside join $i; done
  for ((i = $1 > 1 ? $1 : 2; i <= servers && i <= $2; i++)); do join $i; done
  await_all
}
