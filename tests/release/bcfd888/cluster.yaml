apiVersion: quorate/v1
name: demo
api:
  sans: [k8s.example.com, 192.0.2.10]
servers:
  - labels: { zone: a }
  - labels: { zone: b }
  - labels: { zone: c }
agents:
  - name: database
    labels: { zone: b }
    taints: ["dedicated=database:PreferNoSchedule"]
ports: ["18080:30080", "127.0.0.1:18443:30443"]
localRegistry: 15000
registries:
  - host: registry.example.com
    mirrors: ["https://mirror.example.com"]
    caFile: registry-ca.crt
    username: puller
    passwordFile: registry-password
  - host: docker.io
    mirrors: ["https://hub.example.com/v2/library"]
files:
  - { source: audit-policy.yaml, path: /etc/kubernetes/audit/policy.yaml, on: servers }
  - { source: motd, path: /etc/demo/motd, mode: "0644" }
manifests: [team.yaml]
protect: true
autoRepair: { after: 30m }
snapshots: { every: 12h, keep: 3 }
certificates: { renewBefore: 30d }
kubeadm:
  clusterConfiguration:
    apiServer:
      extraArgs:
        - { name: audit-policy-file, value: /etc/kubernetes/audit/policy.yaml }
        - { name: audit-log-path, value: "-" }
      extraEnvs:
        - { name: DEMO_SECRET, value: throwaway-value }
      extraVolumes:
        - { name: audit, hostPath: /etc/kubernetes/audit, mountPath: /etc/kubernetes/audit, readOnly: true }
    etcd:
      local:
        serverCertSANs: [etcd.example.com]
  kubeletConfiguration:
    maxPods: 50
  kubeProxyConfiguration:
    iptables: { syncPeriod: 45s }
