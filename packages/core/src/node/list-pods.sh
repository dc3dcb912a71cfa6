# shellcheck shell=bash
# Follows containers.sh. Argument: NODE
# Stops the kubelet, and prints what containerd stores of each running container that is not Kubernetes' own, in base64,
# as lines of ID VALUE.
systemctl stop kubelet
systemctl start containerd
# The controllers would take the silent kubelets for dead, and evict the pods.
end_containers 1 "$(static_pod kube-controller-manager "$1")" "$(static_pod kube-scheduler "$1")"

filters=()
for name in etcd kube-apiserver kube-proxy coredns; do
  filters+=("labels.\"io.kubernetes.pod.namespace\"==kube-system,labels.\"io.kubernetes.container.name\"==$name")
done
own=$(ctr -n k8s.io containers list -q "${filters[@]}")
all=$(ctr -n k8s.io containers list -q 'labels."io.cri-containerd.kind"==container')
tasks=$(ctr -n k8s.io tasks list)
stored='container\.metadata":[^}]*"value": *"([^"]*)'
while read -r id _ state; do
  [[ $state == RUNNING && $all == *"$id"* && $own != *"$id"* ]] || continue
  if [[ $(ctr -n k8s.io containers info "$id") =~ $stored ]]; then echo "$id ${BASH_REMATCH[1]}"; else echo "$id "; fi
done <<<"$tasks"
