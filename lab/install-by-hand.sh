# shellcheck shell=bash
# Goes before a script that runs kubeadm on a bare host. Installs the programs of /var/bundle.tar as kubeadm's own guide
# does, and stays in the unpacked bundle.
set -euo pipefail
mkdir -p /var/bundle /opt/cni/bin /etc/containerd /etc/cni/net.d
cd /var/bundle
tar -xf /var/bundle.tar
install bin/* /usr/bin/
install cni/* /opt/cni/bin/

cat >/etc/containerd/config.toml <<TOML
version = 2
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "registry.k8s.io/pause:3.10"
  restrict_oom_score_adj = true
  cni = {bin_dir = "/opt/cni/bin", conf_dir = "/etc/cni/net.d"}
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
  runtime_type = "io.containerd.runc.v2"
  options = {SystemdCgroup = true}
TOML
cat >/lib/systemd/system/containerd.service <<UNIT
[Service]
Type=notify
ExecStart=/usr/bin/containerd
Delegate=yes
KillMode=process
[Install]
WantedBy=multi-user.target
UNIT
cat >/lib/systemd/system/kubelet.service <<'UNIT'
[Unit]
StartLimitIntervalSec=0
[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=/usr/bin/kubelet --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \
  --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml $KUBELET_KUBEADM_ARGS
Restart=always
RestartSec=1
[Install]
WantedBy=multi-user.target
UNIT
systemctl daemon-reload
systemctl enable --now containerd
systemctl enable kubelet
echo 1 >/proc/sys/net/ipv4/ip_forward
