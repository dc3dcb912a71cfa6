# shellcheck shell=bash
# Follows containers.sh. Arguments: NODE API_SECONDS ETCD_SECONDS
# Stops the kubelet and ends the control plane. etcd goes last, since it waits for its clients.
node=$1
pod() { static_pod "$1" "$node"; }

systemctl stop kubelet
# Containers outlive containerd, and only it knows which they are.
systemctl start containerd
end_containers "$2" "$(pod kube-apiserver)" "$(pod kube-controller-manager)" "$(pod kube-scheduler)"
end_containers "$3" "$(pod etcd)"
