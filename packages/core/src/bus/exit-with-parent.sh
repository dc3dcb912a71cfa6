# shellcheck shell=sh
# Becomes the command "$@", and ends it if standard input closes, as it does however the daemon dies.
# A line on standard input says that the command has ended by itself.
exec 3<&0
(read -r _ <&3 || kill $$) >/dev/null 2>&1 &
exec "$@" </dev/null 3<&-
