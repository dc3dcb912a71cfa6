# Hosts with no internet, and a floating address for the API.
apiVersion: quorate/v1
name: plant
driver: { name: ssh, user: root }
kubernetes: { version: v1.36.8, bundle: quorate-v1.36.8-amd64.tar }
api: { vip: 10.0.0.100, sans: [k8s.plant.example.com] }
servers:
  - machine: { host: 10.0.0.11 }
  - machine: { host: 10.0.0.12 }
  - machine: { host: 10.0.0.13 }
