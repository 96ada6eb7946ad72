# yaml-language-server: $schema=../packages/federation-client/policy.schema.json
# A policy for app/app.yaml: each edit is tried in the canary before production gets it.
app:
  name: hello
  rollout:
    stages:
      - name: canary
        clusterSelector:
          matchLabels: { ring: canary }
        soak: 30s
      - name: production
        clusterSelector: {}
        maxConcurrency: 1
    deadline: 1m
