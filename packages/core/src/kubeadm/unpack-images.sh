# shellcheck shell=bash
# Follows ctr.sh. Arguments: NAME... Unpacks the images of those names that the machine has, if they need it.
unpacked=$(ctr images check --quiet) images=
for name; do
  reference="/$name(-amd64|-arm64)?:[^[:space:]]+"
  [[ $unpacked =~ $reference ]] && continue
  if [[ ${images:=$(ctr images list)} =~ $reference\ +[^[:space:]]+\ +(sha256:[0-9a-f]+) ]]; then
    ctr snapshots unpack "${BASH_REMATCH[2]}"
  fi
done
