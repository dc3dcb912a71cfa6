# shellcheck shell=bash
# Writes mebibytes, and counts them in ~/$1, until ~/$1.go exists or there are $2.
for ((count = 1; count <= $2; count++)); do
  [[ -e ~/$1.go ]] && break
  head -c 1048576 /dev/zero
  printf . >>~/"$1"
done
exit 0
