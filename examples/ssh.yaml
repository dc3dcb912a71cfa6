# Three servers and an agent on your own hosts. Each `host` is what you would give ssh.
apiVersion: quorate/v1
name: prod
driver: { name: ssh, user: ubuntu }
servers:
  - machine: { host: cp1.example.com }
  - machine: { host: cp2.example.com }
  - machine: { host: cp3.example.com }
agents:
  - machine: { host: worker1.example.com }
    address: 10.0.0.21
    labels: { zone: a }
protect: true
