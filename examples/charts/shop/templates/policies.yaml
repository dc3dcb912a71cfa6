apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: only-web-reads-the-store }
spec:
  podSelector: { matchLabels: { app: store } }
  ingress: [{ from: [{ podSelector: { matchLabels: { app: web } } }] }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web-dials-only-the-store }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Egress]
  egress:
    - to: [{ podSelector: { matchLabels: { app: store } } }]
    - ports: [{ port: 53, protocol: UDP }]
