# shellcheck shell=bash
# Arguments: NAME SECONDS, then targets as tcp/ADDRESS/PORT, udp/ADDRESS/PORT, or arp/ADDRESS for one that nobody should have.
# Prints a line of TARGET CAUSE for each that fails. A datagram carries NAME, for the other side to report.
name=$1 within=$2
probe() {
  local said
  # shellcheck disable=SC2016
  case $1 in
    tcp/*) said=$(timeout "$within" bash -c ': 3<>"/dev/$1"' probe "$1" 2>&1) || { said=${said##*: }; echo "$1 ${said:-timed out after $within s}"; } ;;
    udp/*) for _ in 1 2 3; do echo "from $name" >"/dev/$1"; sleep 0.2; done 2>/dev/null ;;
    arp/*)
      ip neighbour flush to "${1#*/}"
      echo >"/dev/udp/${1#*/}/9"
      sleep 1
      if [[ $(ip neighbour show to "${1#*/}") == *lladdr* || $(ip -4 -o address show to "${1#*/}") ]]; then echo "$1 in use"; fi
      ;;
  esac
}
for target in "${@:3}"; do probe "$target" & done
wait
