# Alerts on the metrics of Quorate's daemon, which must be scraped as the job `quorate`. See docs/operate/monitoring.md.
groups:
  - name: quorate
    rules:
      # It goes on firing through a recovery, during which the daemon does not probe.
      - alert: QuorateNoQuorum
        expr: last_over_time(quorate_etcd_has_leader[6h]) == 0 and quorate_cluster_observed
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.cluster }} has lost quorum, so its API takes no writes."
          description: "Run `quorate status {{ $labels.cluster }}`, and follow docs/fix/runbook.md."

      - alert: QuorateApiUnavailable
        expr: quorate_cluster_info{phase="Unavailable"} unless on (instance, cluster) quorate_etcd_has_leader == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "The API of {{ $labels.cluster }} does not answer at its endpoint."
          description: "Run `quorate status {{ $labels.cluster }}`, and follow docs/fix/runbook.md."

      # Every node is ready, so it is DNS, an add-on, an external etcd or one of etcd's alarms.
      - alert: QuorateDegraded
        expr: quorate_cluster_info{phase="Degraded"} unless on (instance, cluster) quorate_node_ready == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.cluster }} is degraded, though its nodes are ready."
          description: "`quorate status {{ $labels.cluster }}` has the cause."

      # A cluster of one or two servers never has any.
      - alert: QuorateNoFaultTolerance
        expr: >-
          quorate_cluster_fault_tolerance == 0 and quorate_cluster_servers > 2 unless quorate_etcd_has_leader == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.cluster }} loses quorum if one more server fails."
          description: "Run `quorate status {{ $labels.cluster }}`, and then `quorate repair {{ $labels.cluster }}`."

      - alert: QuorateNodeNotReady
        expr: quorate_node_ready == 0 unless ignoring (node, role) quorate_etcd_has_leader == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.node }} of {{ $labels.cluster }} is not ready."
          description: "`quorate status {{ $labels.cluster }}` has the cause."

      # A cluster with no snapshot yet counts from its creation.
      - alert: QuorateSnapshotLate
        expr: >-
          time() - (quorate_snapshot_last_success_timestamp_seconds or quorate_cluster_created_timestamp_seconds)
          > quorate_snapshot_interval_seconds
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "The last snapshot of {{ $labels.cluster }} is {{ $value | humanizeDuration }} old."
          description: "`quorate snapshot save {{ $labels.cluster }}` takes one, or says why it cannot."

      - alert: QuorateBackupLate
        expr: quorate_backup_up_to_date == 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "Snapshots of {{ $labels.cluster }} do not reach {{ $labels.location }}."
          description: "`quorate status {{ $labels.cluster }}` has the cause."

      # It stays quiet until a renewal by the daemon, which is 30 days ahead by default, is well overdue.
      - alert: QuorateCertificateExpiring
        expr: >-
          min without (certificate) (quorate_certificate_expiry_timestamp_seconds) - time() < 21 * 86400
          unless min without (certificate) (quorate_certificate_expiry_timestamp_seconds) - time()
          > 0.7 * quorate_certificate_renew_before_seconds
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "A certificate of {{ $labels.cluster }} expires in {{ $value | humanizeDuration }}."
          description: "Run `quorate certs renew {{ $labels.cluster }}`."

      - alert: QuorateKubernetesEndOfLife
        expr: quorate_kubernetes_end_of_life_timestamp_seconds - time() < 60 * 86400
        labels: { severity: warning }
        annotations:
          summary: "The Kubernetes version of {{ $labels.cluster }} is within 60 days of its last fixes, or past them."
          description: "Plan `quorate upgrade {{ $labels.cluster }}`."

      - alert: QuorateDatabaseFilling
        expr: quorate_etcd_database_size_bytes / quorate_etcd_database_quota_bytes > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "etcd of {{ $labels.cluster }} has used {{ $value | humanizePercentage }} of its quota."
          description: "At 100% it takes no writes. Delete objects, or raise `quota-backend-bytes`."

      - alert: QuorateDaemonDown
        expr: up{job="quorate"} == 0 or absent(up{job="quorate"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Quorate's daemon does not answer, so nothing watches, backs up or repairs its clusters."
          description: "On its machine, read `quorate daemon logs`, and start its service."

      - alert: QuorateDaemonBlind
        expr: quorate_cluster_observed == 0 unless quorate_operation_running == 1 or quorate_unreadable_records > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'Quorate''s daemon cannot see {{ or $labels.cluster "a cluster" }}, which may be down.'
          description: "`quorate status` or `quorate list` has the cause."

      # The daemon does not watch a cluster during an operation.
      - alert: QuorateOperationStuck
        expr: quorate_operation_running == 1
        for: 2h
        labels: { severity: warning }
        annotations:
          summary: "An operation on {{ $labels.cluster }} has run for two hours."
          description: "`quorate wait {{ $labels.cluster }}` shows what it waits for."
