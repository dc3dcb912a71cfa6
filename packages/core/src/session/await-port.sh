# shellcheck shell=bash
# Arguments: PORT COMPONENT PAUSE. Tries the port 100 times, which is far cheaper on the machine than from the daemon.
# If it stays closed, prints how often the component has been restarted.
# `sleep` would cost a process each time.
exec {silence}<> <(:)
for _ in {1..100}; do
  if { : 3<>"/dev/tcp/127.0.0.1/$1"; } 2>/dev/null; then exit 0; fi
  read -rt "$3" -u "$silence"
done
shopt -s nullglob
newest=0.log
for log in /var/log/pods/kube-system_"$2"-*/"$2"/*.log; do
  if [[ $log -nt $newest ]]; then newest=$log; fi
done
if [[ $2 == kubelet ]]; then systemctl show --property NRestarts --value kubelet; else basename "$newest" .log; fi
exit 1
