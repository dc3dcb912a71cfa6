# shellcheck shell=bash
# Prints the node's certificates, each after a line of "file PATH". It prints no key.
set -euo pipefail
shopt -s nullglob globstar

certificates() {
  local line inside=
  while read -r line || [[ $line ]]; do
    if [[ $line == *"BEGIN CERTIFICATE"* ]]; then inside=yes; fi
    if [[ $inside ]]; then echo "$line"; fi
    if [[ $line == *"END CERTIFICATE"* ]]; then inside=; fi
  done
}

for file in /etc/kubernetes/pki/**/*.crt /var/lib/kubelet/pki/{*.crt,*-current.pem}; do
  echo "file $file"
  if [[ -f $file ]]; then certificates <"$file"; fi
done
for file in /etc/kubernetes/*.conf; do
  [[ $(<"$file") =~ client-certificate-data:\ *\"?([A-Za-z0-9+/=]+) ]] || continue
  echo "file $file"
  base64 -d <<<"${BASH_REMATCH[1]}" | certificates
done
