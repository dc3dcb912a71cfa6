# shellcheck shell=bash
# Writes 1 MiB at a time, and adds a dot to ~/$1 for each, until ~/$1.go exists or $2 MiB are written.
for ((count = 1; count <= $2; count++)); do
  [[ -e ~/$1.go ]] && break
  head -c 1048576 /dev/zero
  printf . >>~/"$1"
done
exit 0
