# Five add-ons, and a chart that uses each. Afterwards, http://localhost:8080 answers.
name: shop
servers: 1
agents: 2
ports: ["8080:80", "8443:443"]
addons:
  loadBalancer: true
  ingress: true
  metrics: true
charts:
  - name: shop
    chart: ./charts/shop
    namespace: shop
