# shellcheck shell=bash
# Arguments: ADDRESS:PORT for TCP. Holds them open until standard input closes, and prints the datagrams that reach VXLAN's port.
for socket; do
  systemd-socket-activate -l "$socket" sleep 120 &>/dev/null &
done
# Not `cat`, for the reason that relay.sh gives.
systemd-socket-activate --datagram -l 0.0.0.0:8472 bash -c 'exec timeout 120 dd bs=512 status=none <&3' 2>/dev/null &
for socket; do
  for _ in {1..50}; do
    if { : 3<>"/dev/tcp/127.0.0.1/${socket##*:}"; } 2>/dev/null; then break; fi
    sleep 0.1
  done
done
echo listening
read -rt 120
# The `timeout` of an older uutils passes on no signal, so its whole group gets one.
# shellcheck disable=SC2046
kill -- $(jobs -p) -$! 2>/dev/null
wait
