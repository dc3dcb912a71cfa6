# shellcheck shell=bash
# Argument: ETCD_DATA_FOLDER, or nothing. Gives files the modes and the owner that the CIS benchmark asks for.
set -euo pipefail
read -ra units < <(systemctl show --property FragmentPath,DropInPaths --value kubelet | xargs)
chmod 600 /var/lib/kubelet/config.yaml
# A unit that came with the system may be on a disk that cannot be written.
for unit in "${units[@]}"; do
  if [[ $unit == */kubelet.service* && -w $unit ]]; then chmod 600 "$unit"; fi
done

[[ ${1:-} ]] || exit 0
# The note tells uninstall.sh and reset.sh that the account is Quorate's to remove.
if ! id etcd &>/dev/null && useradd --system --user-group --home-dir /nonexistent --shell /bin/false etcd; then
  echo "$1" >/etc/quorate/etcd-account
fi
if id etcd &>/dev/null; then chown etcd: "$1"; fi
