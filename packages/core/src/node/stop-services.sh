# shellcheck shell=bash
# Follows containers.sh. Argument: SECONDS that pods have to end.
# Stops Kubernetes on a machine that stays on, and keeps it stopped after a reboot. The mark lists what to start again.
mark=/etc/quorate/marks/dormant
if [[ ! -f $mark ]]; then
  for unit in kubelet quorate-vip quorate-balancer; do
    if systemctl --quiet is-enabled $unit 2>/dev/null; then echo $unit; fi
  done >/etc/quorate/dormant.new
  mv /etc/quorate/dormant.new $mark
  sync $mark ${mark%/*}
fi
mapfile -t units <$mark
if ((${#units[@]} > 0)); then systemctl --quiet --no-reload disable "${units[@]}"; fi

systemctl stop kubelet
systemctl start containerd
end_containers "$1" 'labels."io.cri-containerd.kind"==container'
if ((${#units[@]} > 0)); then systemctl stop "${units[@]}"; fi
end_containers 0 'labels."io.cri-containerd.kind"'
