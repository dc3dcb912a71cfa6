# k3d's own format. `quorate convert -f k3d.yaml` shows it as Quorate's.
apiVersion: k3d.io/v1alpha5
kind: Simple
metadata:
  name: from-k3d
servers: 3
agents: 2
ports:
  - port: 127.0.0.1:8080:80
    nodeFilters: [loadbalancer]
registries:
  create: { hostPort: "5001" }
options:
  k3s:
    nodeLabels:
      - label: tier=web
        nodeFilters: ["agent:1"]
  runtime:
    agentsMemory: 1g
