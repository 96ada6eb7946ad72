# yaml-language-server: $schema=../../packages/federation-client/policy.schema.json
rules:
  # With a preference for the Deployment, its autoscaler's bounds are divided among the clusters.
  - match: { kind: Deployment }
    replicas: {}
