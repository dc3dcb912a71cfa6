# shellcheck shell=bash disable=SC2154
# Follows offline-etcd.sh. Arguments: NAME PEER_URL CLUSTER_ID
# Creates the first member's data by running etcd once, so that no manifest needs `initial-cluster-state=new`.
[[ -d $data/member ]] && exit 0
open_work
start_etcd --name "$1" --initial-advertise-peer-urls "$2" --initial-cluster "$1=$2" --initial-cluster-token "$3"
install_work
