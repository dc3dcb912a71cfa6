# shellcheck shell=bash
# Connects standard input and output to $1:$2, and leaves no process behind when either side closes.
{ exec 3<>"/dev/tcp/$1/$2"; } 2>/dev/null || exit 111
echo connected >&2
cat <&3 &
down=$!
cat <&0 >&3 &
up=$!
wait -n
kill $down $up 2>/dev/null
wait
