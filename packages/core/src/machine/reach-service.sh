# shellcheck shell=bash
# Tries for up to 3 s to connect to port 443 of $1. Until kube-proxy has written its rules, a try may hang.
while ((SECONDS < 3)); do
  # shellcheck disable=SC2016
  if said=$(timeout 0.5 bash -c ': 3<>"/dev/tcp/$1/443"' reach "$1" 2>&1); then exit 0; fi
  sleep 0.1
done
said=${said##*: }
echo "${said:-no answer}"
exit 1
