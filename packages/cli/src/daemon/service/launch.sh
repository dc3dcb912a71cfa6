# shellcheck shell=sh
# Starts the daemon for its service. The arguments are QUORATE_HOME, the log's largest size, and the daemon's command.
umask 077
cd "$1" || exit
if [ -f daemon.log ] && [ "$(($(wc -c <daemon.log)))" -gt "$2" ]; then mv -f daemon.log daemon.log.1; fi
exec >>daemon.log 2>&1
runtime=$3
shift 3
# shellcheck source=/dev/null
if [ -f service.env ]; then . ./service.env; fi
# An upgrade of Node may remove the folder of the earlier version.
[ -x "$runtime" ] || runtime=${runtime##*/}
exec "$runtime" "$@"
