apiVersion: quorate/v1
name: demo
driver:
  name: docker
  host: unix:///tmp/demo/docker.sock
  balancerImage: quorate-lab/haproxy:latest
  image: quorate-lab/node:v1.34.3
  registryImage: quorate-lab/registry:latest
kubernetes:
  version: v1.34.3
api:
  sans:
    - k8s.example.com
    - 192.0.2.10
network:
  podCIDR: 10.244.0.0/16
  serviceCIDR: 10.96.0.0/12
  domain: cluster.local
  cni: ptp
  tunnel: auto
servers:
  - labels:
      zone: a
  - labels:
      zone: b
  - labels:
      zone: c
agents:
  - name: database
    labels:
      zone: b
    taints:
      - key: dedicated
        value: database
        effect: PreferNoSchedule
ports:
  - port: 18080
    target: 30080
  - port: 18443
    target: 30443
    address: 127.0.0.1
localRegistry: 15000
registries:
  - host: registry.example.com
    mirrors:
      - https://mirror.example.com
    caFile: /tmp/demo/registry-ca.crt
    username: puller
    passwordFile: /tmp/demo/registry-password
  - host: docker.io
    mirrors:
      - https://hub.example.com/v2/library
certificates:
  renewBefore: 30d
protect: true
autoRepair:
  after: 30m
snapshots:
  every: 12h
  keep: 3
manifests:
  - /tmp/demo/team.yaml
files:
  - source: /tmp/demo/audit-policy.yaml
    path: /etc/kubernetes/audit/policy.yaml
    on: servers
  - source: /tmp/demo/motd
    path: /etc/demo/motd
    mode: "0644"
kubeadm:
  clusterConfiguration:
    apiServer:
      extraArgs:
        - name: audit-policy-file
          value: /etc/kubernetes/audit/policy.yaml
        - name: audit-log-path
          value: "-"
      extraVolumes:
        - name: audit
          hostPath: /etc/kubernetes/audit
          mountPath: /etc/kubernetes/audit
          readOnly: true
      extraEnvs:
        - name: DEMO_SECRET
          value: throwaway-value
    etcd:
      local:
        serverCertSANs:
          - etcd.example.com
  kubeletConfiguration:
    maxPods: 50
  kubeProxyConfiguration:
    iptables:
      syncPeriod: 45s
