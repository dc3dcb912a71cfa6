#!/usr/bin/env bash
# Creates a cluster with the `nats` CLI and jq, and prints its kubeconfig.
#   eval "$(quorate daemon env)" && ./nats-cli.sh demo > demo.kubeconfig
# shellcheck disable=SC2016 # The dollars in single quotes are jq's.
set -euo pipefail
name=${1:-demo}

# ask METHOD JQ-ARGUMENTS...
ask() {
  nats request --raw --no-templates --timeout 60s --inbox-prefix "${NATS_INBOX_PREFIX:-_INBOX}" \
    "quorate.v1.$1" "$(jq -cn "${@:2}")" |
    jq '(.error // .operation.error) as $error | if $error then $error.message + "\n" | halt_error else . end'
}

operation=$(ask cluster.create --arg name "$name" '{spec: {name: $name, servers: 1}}' | jq .operation)
while [[ $(jq -r .state <<<"$operation") == running ]]; do
  operation=$(ask operation.wait --argjson it "$operation" '{id: $it.id, timeoutMs: 30000}' | jq .operation)
done
ask cluster.kubeconfig --arg name "$name" '{name: $name}' | jq -r .kubeconfig
