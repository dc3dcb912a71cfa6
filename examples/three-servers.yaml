# Survives the loss of any one server.
apiVersion: quorate/v1
name: demo
servers: 3
agents: 1
