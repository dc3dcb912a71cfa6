# shellcheck shell=bash
# Runs on a stock node: the same pod network as Quorate's, and kubeadm's configuration.
# Arguments: NUMBER SERVERS NODES NETWORK ENDPOINT TOKEN CERTIFICATE_KEY
set -euo pipefail
number=$1 servers=$2 nodes=$3 net=$4 endpoint=$5:6443 token=$6 key=$7

# The first server's is put in place later: see stock-steps.sh.
mkdir -p /etc/cni/net.d
((number == 1)) && folder=/etc/cni || folder=/etc/cni/net.d
cat >"$folder/10-pods.conflist" <<JSON
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "ptp",
  "ipam": {"type": "host-local", "ranges": [[{"subnet": "10.244.$number.0/24"}]], "routes": [{"dst": "0.0.0.0/0"}]}}]}
JSON
for peer in $(seq "$nodes"); do [[ $peer == "$number" ]] || ip route add "10.244.$peer.0/24" via "$net.1$peer"; done

registration="nodeRegistration: {ignorePreflightErrors: [SystemVerification, Swap]}"
if ((number > 1)); then
  cat >/kubeadm.yaml <<YAML
apiVersion: kubeadm.k8s.io/v1beta4
kind: JoinConfiguration
discovery: {bootstrapToken: {token: "$token", apiServerEndpoint: "$endpoint", unsafeSkipCAVerification: true}}
$registration
YAML
  ((number > servers)) || echo "controlPlane: {certificateKey: '$key', localAPIEndpoint: {advertiseAddress: $net.1$number}}" >>/kubeadm.yaml
  exit
fi

images=$(ctr -n k8s.io images list -q)
tag() { [[ $images =~ /$1:([^[:space:]]+) ]] && echo "${BASH_REMATCH[1]}"; }
cat >/kubeadm.yaml <<YAML
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
bootstrapTokens: [{token: "$token"}]
certificateKey: "$key"
localAPIEndpoint: {advertiseAddress: $net.11}
$registration
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: $(kubeadm version -o short)
controlPlaneEndpoint: $endpoint
networking: {podSubnet: 10.244.0.0/16}
etcd: {local: {imageTag: $(tag etcd)}}
dns: {imageTag: $(tag coredns)}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
$([[ ! -f /etc/systemd/system/kubelet.slice ]] || echo "cgroupRoot: /kubelet")
failSwapOn: false
failCgroupV1: false
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0%}
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
conntrack: {maxPerCore: 0}
YAML
