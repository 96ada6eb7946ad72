# The dashboard's graphs, three to a row. The chart puts the release's own matchers in place of the one for the job.
- title: Leaders
  expr: sum(leader_election_master_status{job="fedkit"})
- title: Members by state
  expr: sum by (state) (kubefedcluster_total{job="fedkit"})
  legend: "{{state}}"
- title: Members that are not ready
  expr: max by (cluster, state) (kubefedcluster_total{job="fedkit",state!="ready"}) > 0
  legend: "{{cluster}} {{state}}"
- title: Time until a credential expires
  expr: min by (cluster) (fedkit_credential_expiry_timestamp_seconds{job="fedkit"}) - time()
  legend: "{{cluster}}"
  unit: s
- title: Tokens that can't be renewed
  expr: sum(fedkit_token_renewal_failing{job="fedkit"})
- title: Problems with cluster sources
  expr: max(fedkit_cluster_source_problems{job="fedkit"})
- title: Writes to members
  expr: sum by (action) (rate(dispatch_operation_duration_seconds_count{job="fedkit"}[5m]))
  legend: "{{action}}"
  unit: ops
- title: Time of a write, 99th percentile
  expr: histogram_quantile(0.99, sum by (le) (rate(dispatch_operation_duration_seconds_bucket{job="fedkit"}[5m])))
  unit: s
- title: Time of a health probe, 99th percentile
  expr: histogram_quantile(0.99, sum by (le) (rate(cluster_health_status_duration_seconds_bucket{job="fedkit"}[5m])))
  unit: s
- title: Longest queues
  expr: topk(10, max by (name) (workqueue_depth{job="fedkit"}))
  legend: "{{name}}"
- title: Reconciles
  expr: sum by (result) (rate(controller_runtime_reconcile_total{job="fedkit"}[5m]))
  legend: "{{result}}"
  unit: ops
- title: Failing queues
  expr: sum by (controller) (rate(controller_runtime_reconcile_errors_total{job="fedkit"}[5m])) > 0
  legend: "{{controller}}"
  unit: ops
- title: Apps by phase
  expr: sum by (phase) (fedkit_app_phase{job="fedkit"})
  legend: "{{phase}}"
- title: Replicas without a cluster
  expr: max(fedkit_unplaced_replicas{job="fedkit"})
- title: Splits that the failover brake holds
  expr: max(fedkit_failover_brake_engaged{job="fedkit"})
- title: Held removals
  expr: sum(fedkit_held_removals{job="fedkit"})
- title: Suspended copies
  expr: sum(fedkit_suspended_copies{job="fedkit"})
- title: Measurements of checks
  expr: sum by (kind, result) (rate(fedkit_check_measurements_total{job="fedkit"}[5m]))
  legend: "{{kind}} {{result}}"
- title: Notifications
  expr: sum by (endpoint, result) (rate(fedkit_notifications_total{job="fedkit"}[5m]))
  legend: "{{endpoint}} {{result}}"
- title: Notifications that wait
  expr: max by (endpoint) (fedkit_notifications_waiting{job="fedkit"})
  legend: "{{endpoint}}"
- title: Members
  expr: max(joined_cluster_total{job="fedkit"})
- title: Deletion guard is on
  expr: max(fedkit_deletion_guard_enabled{job="fedkit"})
- title: Memory
  expr: process_resident_memory_bytes{job="fedkit"}
  legend: "{{instance}}"
  unit: bytes
