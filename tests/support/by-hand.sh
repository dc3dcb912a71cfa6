# shellcheck shell=bash
# Follows lab/install-by-hand.sh. Argument: VERSION. Makes one server.
# Not those of the balancer, which such a host has no reason to have.
for image in images/registry* images/*busybox*; do ctr -n k8s.io images import "$image"; done
tag_of() { ctr -n k8s.io images list -q | sed -n "s|.*/$1:||p"; }

cat >/etc/cni/net.d/20-own.conflist <<JSON
{"cniVersion": "1.0.0", "name": "own", "plugins": [{"type": "ptp", "ipMasq": true,
  "ipam": {"type": "host-local", "ranges": [[{"subnet": "10.32.0.0/24"}]], "routes": [{"dst": "0.0.0.0/0"}]}}]}
JSON
cat >/root/kubeadm.yaml <<YAML
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: $1
networking: {podSubnet: 10.32.0.0/16}
apiServer: {certSANs: [old.example.test], extraArgs: [{name: event-ttl, value: 2h}]}
etcd: {local: {imageTag: $(tag_of etcd)}}
dns: {imageTag: $(tag_of coredns)}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
failCgroupV1: false
maxPods: 77
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0%}
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
conntrack: {maxPerCore: 0}
YAML
kubeadm init --config /root/kubeadm.yaml --skip-phases preflight --skip-token-print

# As people do, behind kubeadm's back.
systemctl stop kubelet
sed -i 's/^    - kube-scheduler$/&\n    - --v=3/' /etc/kubernetes/manifests/kube-scheduler.yaml
systemctl start kubelet
until pgrep -f 'kube-scheduler --v=3' >/dev/null; do sleep 1; done

export KUBECONFIG=/etc/kubernetes/admin.conf
kubectl create configmap precious
kubectl -n kube-system rollout status deployment/coredns --timeout=180s
rm -rf /var/bundle /var/bundle.tar
