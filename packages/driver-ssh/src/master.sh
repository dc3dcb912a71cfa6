#!/bin/sh
# Runs ssh with these arguments until standard input ends, as it does when the daemon dies. Each question of ssh's is
# a line of standard output, and its answer a line of standard input, so that no secret is in a file or an argument.
mkfifo "$QUORATE_LOGIN/questions" "$QUORATE_LOGIN/answers" || exit

relay() { while IFS= read -r line; do printf '%s\n' "$line"; done; }

# A background job would read /dev/null. A pipe that is opened for both reading and writing never blocks or ends.
exec 3<&0
relay <>"$QUORATE_LOGIN/questions" 2>/dev/null &
{
  relay <&3 1<>"$QUORATE_LOGIN/answers"
  rm -rf "$QUORATE_LOGIN" "$SSH_ASKPASS"
  # The whole group, which has the jump hosts' ssh and any ProxyCommand.
  kill -s TERM -- "-$$"
} >/dev/null 2>&1 &
exec ssh "$@" </dev/null 3<&-
