# shellcheck shell=bash
# Prints the faults in a hand-built host's own programs, which a reset would not fix, as lines of NAME VALUE.
for command in 'kubeadm version' 'kubelet --version' 'containerd config dump'; do
  $command &>/dev/null || echo "fault \`$command\` fails"
done
for unit in kubelet containerd; do
  state=$(systemctl show --value --property LoadState $unit)
  [[ $state == loaded ]] || echo "fault $unit.service is $state"
done
