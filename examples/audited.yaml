# Named nodes, a file on each server, a flag for the API servers, and a manifest.
apiVersion: quorate/v1
name: ${CLUSTER:-audited}
api:
  sans: [k8s.example.com]
servers: 3
agents:
  - name: general
    labels: { zone: a }
  - name: database
    labels: { zone: b }
    taints: ["dedicated=database:NoSchedule"]
files:
  - { source: manifests/audit-policy.yaml, path: /etc/kubernetes/audit/policy.yaml, on: servers }
manifests:
  - manifests/namespace.yaml
kubeadm:
  clusterConfiguration:
    apiServer:
      extraArgs:
        - { name: audit-policy-file, value: /etc/kubernetes/audit/policy.yaml }
        - { name: audit-log-path, value: "-" }
      extraVolumes:
        - { name: audit, hostPath: /etc/kubernetes/audit, mountPath: /etc/kubernetes/audit, readOnly: true }
  kubeletConfiguration:
    maxPods: 50
