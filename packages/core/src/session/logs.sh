# shellcheck shell=bash
# Prints the end of the component $1's newest container log, or of the journal of that service or of the kubelet,
# after a line that says which.
shopt -s nullglob
for log in /var/log/pods/kube-system_"$1"-*/"$1"/*.log; do
  if [[ -s $log && (-z ${newest:-} || $log -nt $newest) ]]; then newest=$log; fi
done
if [[ ${newest:-} ]]; then
  echo "$1"
  # Each line begins with a time, a stream and a tag.
  tail -n 400 "$newest" | cut -d' ' -f4-
else
  unit=kubelet
  if [[ $1 == quorate-* ]]; then unit=$1; fi
  systemctl --quiet is-active containerd || unit=containerd
  echo "$unit"
  journalctl "_SYSTEMD_UNIT=$unit.service" --lines 1000 --output cat --no-pager
fi
