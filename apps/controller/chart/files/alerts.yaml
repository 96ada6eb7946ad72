# A Prometheus rule file. The chart puts the release's own matchers in place of the one for the job.
groups:
  - name: fedkit
    rules:
      - alert: FedkitHasNoLeader
        expr: (sum(leader_election_master_status{job="fedkit"}) or vector(0)) < 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No fedkit controller leads, so nothing is propagated and no token is renewed.
      - alert: FedkitMemberNotReady
        expr: max by (cluster) (kubefedcluster_total{job="fedkit",state="ready"}) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The member {{ $labels.cluster }} gets no changes.
      - alert: FedkitTokenRenewalFailing
        expr: max by (cluster) (fedkit_token_renewal_failing{job="fedkit"}) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The token for {{ $labels.cluster }} can't be renewed, and the member is lost when it expires.
      - alert: FedkitCredentialExpiring
        expr: min by (cluster) (fedkit_credential_expiry_timestamp_seconds{job="fedkit",kind="Certificate"}) - time() < 7 * 86400
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The client certificate for {{ $labels.cluster }} expires within a week.
      - alert: FedkitSourceProblem
        expr: max(fedkit_cluster_source_problems{job="fedkit"}) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: A cluster can't be imported, or no longer follows its source.
      - alert: FedkitBacklog
        expr: max by (name) (workqueue_depth{job="fedkit"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The queue {{ $labels.name }} does not empty.
      - alert: FedkitWritesFailing
        expr: sum by (controller) (rate(controller_runtime_reconcile_errors_total{job="fedkit"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Work in the queue {{ $labels.controller }} fails again and again.
      - alert: FedkitFailoverBraked
        expr: max(fedkit_failover_brake_engaged{job="fedkit"}) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Most clusters of a workload have failed together, so its replicas are not moved.
      - alert: FedkitReplicasUnplaced
        expr: max(fedkit_unplaced_replicas{job="fedkit"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Some replicas have no cluster that takes them.
      - alert: FedkitRolloutStopped
        expr: max by (app, phase) (fedkit_app_phase{job="fedkit",phase=~"Failed|RolledBack"}) > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: The app {{ $labels.app }} is {{ $labels.phase }}, and does not run what its objects say.
      - alert: FedkitRemovalHeld
        expr: max by (cluster) (fedkit_held_removals{job="fedkit"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A removal from {{ $labels.cluster }} waits for a decision.
      - alert: FedkitNotificationsWaiting
        expr: max by (endpoint) (fedkit_notifications_waiting{job="fedkit"}) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The endpoint {{ $labels.endpoint }} has not accepted its notifications for half an hour.
      - alert: FedkitLeftSuspended
        expr: max by (cluster) (fedkit_suspended_copies{job="fedkit"}) > 0
        for: 12h
        labels: { severity: warning }
        annotations:
          summary: Copies in {{ $labels.cluster }} have been suspended for half a day.
      - alert: FedkitDeletionGuardTurnedOff
        expr: max(fedkit_deletion_guard_enabled{job="fedkit"}) == 0 and max(max_over_time(fedkit_deletion_guard_enabled{job="fedkit"}[1d])) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The deletion guard was on within the last day, and is off now.
