# shellcheck shell=bash
# Arguments: TCP ports. Holds them open until standard input closes, and prints the datagrams that reach VXLAN's port.
for port; do
  systemd-socket-activate -l "0.0.0.0:$port" sleep 120 &>/dev/null &
done
systemd-socket-activate --datagram -l 0.0.0.0:8472 bash -c 'exec timeout 120 cat <&3' 2>/dev/null &
for port; do
  for _ in {1..50}; do
    if { : 3<>"/dev/tcp/127.0.0.1/$port"; } 2>/dev/null; then break; fi
    sleep 0.1
  done
done
echo listening
timeout 120 cat >/dev/null
# shellcheck disable=SC2046
kill $(jobs -p) 2>/dev/null
wait
