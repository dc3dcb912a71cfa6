# shellcheck shell=bash
# Arguments: first|server|agent SERVERS. Runs on each node of either side, until the cluster is Ready as seen from there.
set -euo pipefail
role=$1 servers=$2 pki=/etc/kubernetes/pki

await() {
  until "$@"; do
    if ((SECONDS > 240)); then
      echo "gave up on $1" >&2
      exit 1
    fi
    sleep 0.2
  done
}

all_vote() {
  local members
  members=$(curl -sf -m 2 --cacert $pki/etcd/ca.crt --cert $pki/etcd/healthcheck-client.crt \
    --key $pki/etcd/healthcheck-client.key -d '{}' https://127.0.0.1:2379/v3/cluster/member/list) &&
    [[ $members =~ (clientURLs.*){$servers} && $members != *isLearner* ]]
}

api_ready() {
  curl -skf -m 2 -o /dev/null --cert $pki/apiserver-kubelet-client.crt --key $pki/apiserver-kubelet-client.key \
    https://127.0.0.1:6443/readyz
}

node_ready() { kubectl --kubeconfig /etc/kubernetes/kubelet.conf wait --for=condition=Ready "node/$HOSTNAME" &>/dev/null; }

# Asks for the A record of kubernetes.default.svc.cluster.local. The answer must end in 10.96.0.1.
dns_answers() (
  exec 3<>/dev/udp/10.96.0.10/53
  printf '\0\1\1\0\0\1\0\0\0\0\0\0\12kubernetes\7default\3svc\7cluster\5local\0\0\1\0\1' | dd bs=512 iflag=fullblock status=none >&3
  [[ $(timeout 0.3 dd bs=512 count=1 status=none <&3 | od -An -v -tx1 | tr -d ' \n') == *0a600001 ]]
) 2>/dev/null

# Each has as many pods ready as it wants, and so one of a DaemonSet on each node.
addons_ready() {
  local counts
  counts=$(kubectl --kubeconfig /etc/kubernetes/admin.conf get daemonsets,deployments -A -l quorate/addon -o \
    jsonpath='{range .items[*]}{.status.numberReady}{.status.readyReplicas}/{.status.desiredNumberScheduled}{.spec.replicas} {end}') &&
    for count in $counts; do [[ ${count%/*} == "${count#*/}" ]] || return; done
}

if [[ $role != agent ]]; then await all_vote && await api_ready; fi
await node_ready
await dns_answers
if [[ $role == first ]]; then await addons_ready; fi
