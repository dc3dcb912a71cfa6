# shellcheck shell=sh
# Execs "$@", and kills it when standard input closes, which happens however the daemon dies.
# A line on standard input says that the command has ended by itself.
exec 3<&0
(read -r _ <&3 || kill $$) >/dev/null 2>&1 &
exec "$@" </dev/null 3<&-
