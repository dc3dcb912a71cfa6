# shellcheck shell=bash
# Arguments: COMPONENT LINES [follow]. Prints the audit log, or that of a container of kube-system or of a service.
set -o pipefail
shopt -s nullglob
for log in /var/log/pods/kube-system_*/"$1"/*.log; do
  if [[ -z ${newest:-} || $log -nt $newest ]]; then newest=$log; fi
done
if [[ $1 == audit && -f /var/log/quorate/audit.log ]]; then
  tail -n "$2" ${3:+-F} /var/log/quorate/audit.log
elif [[ ${newest:-} ]]; then
  # Each line begins with a time, a stream and a tag.
  tail -n "$2" ${3:+-F} "$newest" | stdbuf -oL cut -d' ' -f4-
elif systemctl cat -- "$1.service" &>/dev/null; then
  journalctl --unit "$1.service" --lines "$2" ${3:+--follow} --output short-iso --no-pager --quiet
else
  names=(kubelet containerd /var/log/pods/kube-system_*/*/)
  if [[ -f /var/log/quorate/audit.log ]]; then names+=(audit); fi
  names=("${names[@]%/}")
  printf '%s\n' "${names[@]##*/}" | sort -u >&2
  exit 111
fi
