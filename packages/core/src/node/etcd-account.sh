# shellcheck shell=bash
# Removes the account that harden.sh made, if it made one.
remove_etcd_account() {
  [[ -f /etc/quorate/etcd-account ]] || return 0
  chown root: "$(</etc/quorate/etcd-account)" 2>/dev/null || true
  userdel etcd || true
  rm /etc/quorate/etcd-account
}

