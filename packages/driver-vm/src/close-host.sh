# shellcheck shell=bash
# Follows finish-boot.sh. Arguments: the outside network, and QEMU's nameserver there. A failure exits with 77.
# QEMU takes that network's addresses and the broadcast address for the host's loopback. Its only switch against that
# closes the way to everything else too, so the guest keeps such packets in, now and at each boot.
trap 'exit 77' ERR
unit=/etc/systemd/system/quorate-close-host.service rules=/etc/quorate-close-host.rules
if [[ ! -e /etc/systemd/system/multi-user.target.wants/${unit##*/} ]]; then
  # Every packet passes here last, whoever has accepted it. The daemon's own connections come from the host's address.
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
