# shellcheck shell=bash
# Prints the machine's marks, and whether etcd's data folder $1 holds a log, as lines of NAME VALUE.
shopt -s nullglob
for mark in /etc/quorate/marks/*; do echo "${mark##*/} $(<"$mark")"; done
logs=("$1"/member/wal/*.wal)
echo "etcd-logs ${#logs[@]}"
