#!/bin/sh
# ssh runs this for each question, and reads the answer from its output. master.sh is at the other end of both pipes.

# A notice, such as to touch a security key, takes no answer.
[ "$SSH_ASKPASS_PROMPT" = none ] && exit
printf '? %s\n' "$(printf %s "$1" | tr '\r\n' '  ')" >"$QUORATE_LOGIN/questions"
IFS= read -r answer <"$QUORATE_LOGIN/answers" && printf '%s\n' "$answer"
