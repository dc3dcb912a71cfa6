# `defaults` are for bus clients that send none. The CLI sends its own, from its environment.
version: 1
defaults:
  docker:
    host: unix:///tmp/demo/docker.sock
    image: quorate-lab/node:v1.34.3
    balancerImage: quorate-lab/haproxy:latest
    registryImage: quorate-lab/registry:latest
events: { days: 36500 }
