# Makes Flux apply the folder "fleet" of your repository to the host. See docs/flux.md.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
  namespace: flux-system
spec:
  sourceRef:
    kind: GitRepository
    name: flux-system
  path: ./fleet
  interval: 10m
  retryInterval: 1m
  prune: true
  # Deleting this Kustomization leaves the workload running.
  deletionPolicy: Orphan
  # Flux reads the conditions of federated objects and FleetApps without further rules.
  wait: true
  # This must cover a whole rollout, with its soaks and approvals.
  timeout: 30m
  healthCheckExprs:
    # A preference has no Ready condition, so Flux would otherwise take a new one for healthy.
    - apiVersion: scheduling.kubefed.io/v1alpha1
      kind: ReplicaSchedulingPreference
      current: >-
        status.observedGeneration == metadata.generation &&
        status.conditions.exists(c, c.type == 'Scheduled' && c.status == 'True')
