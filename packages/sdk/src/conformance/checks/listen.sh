# shellcheck shell=bash
# Starts the unit $1: a server on the port $2 that sends the line $3, and then echoes its input. It uses
# systemd-socket-activate, the only such program that every machine has.
set -e
systemd-run --quiet --collect --unit "$1" --property RuntimeMaxSec=1h \
  systemd-socket-activate --listen "0.0.0.0:$2" --accept --inetd bash -c "echo $3; exec cat"
until { : <>"/dev/tcp/127.0.0.1/$2"; } 2>/dev/null; do
  systemctl --quiet is-active "$1" || { echo "Cannot listen on port $2" >&2 && exit 1; }
  sleep 0.1
done
