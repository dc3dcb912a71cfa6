#!/bin/bash
# Arguments: HOST PORT ADDRESS. Sends this server's own traffic for the endpoint to its own API server.
set -euo pipefail
rule=(OUTPUT -p tcp -d "$1" --dport "$2" -m comment --comment quorate -j DNAT --to-destination "$3:6443")
iptables -w -t nat -C "${rule[@]}" 2>/dev/null || iptables -w -t nat -A "${rule[@]}"
