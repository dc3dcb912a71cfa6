# shellcheck shell=bash
# Arguments: ADDRESS EACH_TRY PAUSE. Tries for about 3 s to connect to port 443.
# Until kube-proxy has written its rules, a try may hang.
while ((SECONDS < 3)); do
  # shellcheck disable=SC2016
  if said=$(timeout "$2" bash -c ': 3<>"/dev/tcp/$1/443"' reach "$1" 2>&1); then exit 0; fi
  sleep "$3"
done
said=${said##*: }
echo "${said:-no answer}"
exit 1
