# k3d's own format. `quorate convert -f k3d.yaml` shows it as Quorate's.
apiVersion: k3d.io/v1alpha5
kind: Simple
metadata:
  name: from-k3d
servers: 3
agents: 2
network: from-k3d-shared
ports:
  - port: 127.0.0.1:8080:80
    nodeFilters: [loadbalancer]
  - port: 127.0.0.1:8053:30053/udp
    nodeFilters: [loadbalancer]
hostAliases:
  - { ip: 192.0.2.10, hostnames: [db.example.test] }
env:
  - envVar: SITE=first floor
    nodeFilters: ["agent:0"]
files:
  - destination: /etc/motd
    source: |
      A node of from-k3d
  - destination: k3s-manifests-custom/dns.yaml
    source: |
      apiVersion: v1
      kind: Service
      metadata: { name: dns-for-this-machine, namespace: kube-system }
      spec:
        type: NodePort
        selector: { k8s-app: kube-dns }
        ports: [{ port: 53, protocol: UDP, nodePort: 30053 }]
registries:
  create: { hostPort: "5001" }
options:
  k3s:
    extraArgs:
      - arg: --kubelet-arg=max-pods=60
        nodeFilters: [all]
    nodeLabels:
      - label: tier=web
        nodeFilters: ["agent:1"]
  runtime:
    agentsMemory: 1g
