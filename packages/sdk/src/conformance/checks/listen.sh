# shellcheck shell=bash
# Starts the unit $1, which greets whoever connects to the port $2 with the line $3, and then echoes. Of the programs
# that can listen, only systemd's is on every machine.
set -e
systemd-run --quiet --collect --unit "$1" --property RuntimeMaxSec=1h \
  systemd-socket-activate --listen "0.0.0.0:$2" --accept --inetd bash -c "echo $3; exec cat"
until { : <>"/dev/tcp/127.0.0.1/$2"; } 2>/dev/null; do
  systemctl --quiet is-active "$1" || { echo "Cannot listen on port $2" >&2 && exit 1; }
  sleep 0.1
done
