# shellcheck shell=bash
# Sends standard input as one datagram to port 53 of $1, and prints the answer that comes within $2 seconds.
exec 3<>"/dev/udp/$1/53" || exit
# Not `dd`: that of an older uutils would end the datagram at a byte that looks like a newline.
cat >&3
timeout "$2" dd bs=4096 count=1 status=none <&3
