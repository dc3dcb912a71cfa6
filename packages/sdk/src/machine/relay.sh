# shellcheck shell=bash
# Connects standard input and output to $1:$2, and leaves no process behind when either side closes.
{ exec 3<>"/dev/tcp/$1/$2"; } 2>/dev/null || exit 111
echo connected >&2
# In uutils 0.8 and 0.9, `cat` keeps a pipe locked against its reader while it waits for a socket. Before 0.6, `dd` waits
# for the end of a line.
copy=(dd bs=65536 status=none)
if [[ $(dd --version 2>&1) == *\ 0.[0-5].* ]]; then copy=(cat); fi
"${copy[@]}" <&3 &
down=$!
"${copy[@]}" <&0 >&3 &
up=$!
wait -n
kill $down $up 2>/dev/null
wait
