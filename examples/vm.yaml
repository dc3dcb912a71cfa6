# A server and an agent in QEMU guests. The image's URL and sum are those in Lima's templates/_images/debian-13.yaml.
# Debian removes old images in time: https://cloud.debian.org/images/cloud/trixie/ has newer ones.
apiVersion: quorate/v1
name: guests
driver:
  name: vm
  imageUrl: https://cloud.debian.org/images/cloud/trixie/20260712-2537/debian-13-genericcloud-amd64-20260712-2537.qcow2
  imageSum: sha512:7ae53e9dbee282bfc16f289dec483dde3a8598769c38a267948310f7a2a52c662620198603bc52c142627efba379863d16079698a10b34102d55bcedd40e8d32
  memory: 2GiB
servers: 1
agents:
  - machine: { cpus: 4, memory: 4GiB, disk: 40GiB }
