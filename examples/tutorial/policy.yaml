# yaml-language-server: $schema=../../packages/federation-client/policy.schema.json
rules:
  # Divide the Deployment's replicas evenly among the members that are up.
  - match: { kind: Deployment }
    replicas: { rebalance: true }
app:
  name: web
  rollout:
    stages:
      - name: canary
        clusterSelector: { matchLabels: { ring: canary } }
        soak: 5s
      - name: production
        clusterSelector: {} # All the other members.
        approval: true
    deadline: 30s
