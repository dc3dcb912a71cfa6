# A cluster to develop on: a published port, a mounted folder, a memory limit and a local registry.
apiVersion: quorate/v1
name: demo
agents: 1
ports: ["127.0.0.1:8080:80"]
localRegistry: 5001
driver:
  name: docker
  memory: 2GiB
  mounts:
    - { source: ./src, path: /src }
