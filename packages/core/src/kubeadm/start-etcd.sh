# shellcheck shell=bash
# Runs the command that writes etcd's manifest, unless the manifest exists: changing it would restart a voter.
[[ -f /etc/kubernetes/manifests/etcd.yaml ]] || exec "$@"
