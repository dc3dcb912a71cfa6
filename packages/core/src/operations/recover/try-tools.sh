# shellcheck shell=bash disable=SC2034
# Follows offline-etcd.sh. Fails unless the machine has, or can pull, a program that restores a snapshot of this etcd.
# It touches no data, and has a container of its own, so it needs no lock.
task=quorate-etcd-trial
find_tool
