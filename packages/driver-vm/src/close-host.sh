# shellcheck shell=bash
# Runs after finish-boot.sh. Arguments: the outside network, and QEMU's nameserver in it. A failure exits with 77.
# QEMU forwards packets for that network and for the broadcast address to the host's loopback. Its `restrict` option
# would block all other outside traffic too, so the guest's own firewall drops them, now and at each boot.
trap 'exit 77' ERR
unit=/etc/systemd/system/quorate-close-host.service rules=/etc/quorate-close-host.rules
if [[ ! -e /etc/systemd/system/multi-user.target.wants/${unit##*/} ]]; then
  # Mangle's POSTROUTING sees every packet, whatever the filter table accepts. Replies to the daemon's SSH are exempt.
  cat >$rules <<RULES
*mangle
:QUORATE-HOST - [0:0]
-A POSTROUTING ! -o lo -d $1,255.255.255.255 -j QUORATE-HOST
-A QUORATE-HOST -p tcp --sport 22 ! --syn -j RETURN
-A QUORATE-HOST -p udp --sport 68 --dport 67 -j RETURN
-A QUORATE-HOST -p udp -d $2 --dport 53 -j RETURN
-A QUORATE-HOST -p tcp -d $2 --dport 53 -j RETURN
-A QUORATE-HOST -j DROP
COMMIT
RULES
  cat >$unit <<UNIT
[Unit]
Description=Quorate: no way from the guest to the host's loopback
Before=containerd.service kubelet.service

[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=$(command -v iptables-restore) -w --noflush $rules

[Install]
WantedBy=multi-user.target
UNIT
  sync $rules $unit
  iptables-restore -w --noflush $rules
  systemctl --quiet --no-reload enable "${unit##*/}"
  sync
fi
