# kind's own format. `quorate convert -f kind.yaml` shows it as Quorate's.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
name: from-kind
nodes:
  - role: control-plane
  - role: control-plane
  - role: control-plane
  - role: worker
    labels: { tier: web }
    extraPortMappings:
      - { hostPort: 8080, containerPort: 30080, listenAddress: 127.0.0.1 }
    extraMounts:
      - { hostPath: ., containerPath: /site, readOnly: true }
kubeadmConfigPatches:
  - |
    kind: ClusterConfiguration
    apiServer:
      extraArgs:
        event-ttl: 3h
containerdConfigPatches:
  - |
    [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.second]
      runtime_type = "io.containerd.runc.v2"
      options = { SystemdCgroup = true }
