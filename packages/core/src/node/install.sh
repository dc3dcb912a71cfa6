# shellcheck shell=bash
# Installs the unpacked bundle, and starts containerd. Argument: whether the host is itself a container.
set -euo pipefail
cd /var/lib/quorate/bundle
for program in kubeadm kubelet kubectl containerd containerd-shim-runc-v2 ctr runc; do install -D "bin/$program" "/usr/local/bin/$program"; done
install -D -t /opt/cni/bin cni/*
mkdir -p /etc/containerd /etc/cni/net.d /etc/quorate/marks
kubeadm version -o short >/etc/quorate/marks/binaries

# Without a version, kubeadm would ask the internet for one.
[[ $(kubeadm config images list --kubernetes-version "$(</etc/quorate/marks/binaries)") =~ [^[:space:]]*/pause:[^[:space:]]+ ]]
cat >/etc/containerd/config.toml <<TOML
version = 2

[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "${BASH_REMATCH[0]}"
  restrict_oom_score_adj = $1
  cni = {bin_dir = "/opt/cni/bin", conf_dir = "/etc/cni/net.d"}
  registry = {config_path = "/etc/containerd/certs.d"}

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
  runtime_type = "io.containerd.runc.v2"
  options = {SystemdCgroup = true}
TOML

systemctl daemon-reload
systemctl --quiet enable --now containerd
