# shellcheck shell=bash
# Arguments: BOUNDARY. Prints what would explain a fault, each part after a line of BOUNDARY and its name.
# It reads no key, kubeconfig or Secret, and no log of a pod outside kube-system.
shopt -s nullglob
boundary=$1
part() {
  printf '\n%s %s\n' "$boundary" "$1"
  timeout 20 "${@:2}" 2>&1 </dev/null | tail -c 2000000
}

part system.txt bash -c 'uname -a; date -u; uptime; cat /etc/os-release; head -n 3 /proc/meminfo; cat /proc/swaps
  df -h / /var; stat -fc "cgroups: %T" /sys/fs/cgroup; grep -r . /proc/sys/fs/inotify; ls -l /etc/quorate/marks
  systemctl --no-pager --failed; kubelet --version; containerd --version'
part network.txt bash -c 'ip -brief address; ip route; cat /etc/hosts /etc/resolv.conf'
part containers.txt bash -c 'ctr -n k8s.io tasks list; ctr -n k8s.io containers list; ctr -n k8s.io images list -q'
for unit in kubelet containerd /etc/systemd/system/quorate-*.service; do
  unit=$(basename "$unit" .service)
  part "$unit.log" journalctl --unit "$unit" --lines 3000 --output short-iso --no-pager
done
for file in /etc/kubernetes/manifests/*.yaml; do part "manifests/${file##*/}" cat "$file"; done
for file in /var/lib/kubelet/{config.yam[l],kubeadm-flags.en[v]}; do part "kubelet-${file##*/}" cat "$file"; done
for log in /var/log/pods/kube-system_*/*/*.log; do
  name=${log#/var/log/pods/kube-system_}
  part "pods/${name//\//_}" tail -n 1000 "$log"
done

if [[ -f /etc/kubernetes/admin.conf ]] && command -v kubectl >/dev/null; then
  # Ask this node's own API server, which may answer when the cluster's endpoint does not.
  part kubernetes.txt kubectl --kubeconfig /etc/kubernetes/admin.conf --server https://127.0.0.1:6443 --tls-server-name kubernetes \
    --request-timeout 5s get nodes,pods,events --all-namespaces --output wide
fi
