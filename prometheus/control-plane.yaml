# For a Prometheus in a cluster that has `addons.controlPlaneMetrics`. Its ServiceAccount must be allowed to get /metrics,
# as the ClusterRole system:monitoring is. See docs/operate/monitoring.md.
scrape_configs:
  - job_name: control-plane
    scheme: https
    authorization:
      credentials_file: /var/run/secrets/kubernetes.io/serviceaccount/token
    # As on any kubeadm cluster, these ports have self-signed certificates.
    tls_config:
      insecure_skip_verify: true
    dns_sd_configs:
      - names:
          - _etcd._tcp.control-plane.quorate-control-plane-metrics.svc.cluster.local
          - _scheduler._tcp.control-plane.quorate-control-plane-metrics.svc.cluster.local
          - _controllers._tcp.control-plane.quorate-control-plane-metrics.svc.cluster.local
    relabel_configs:
      - source_labels: [__meta_dns_name]
        regex: _([a-z]+)\..*
        target_label: component
