# yaml-language-server: $schema=../packages/federation-client/policy.schema.json
# A policy for app/app.yaml: a cluster gets its share as soon as it is labelled with a size.
rules:
  - match: { kind: Deployment }
    replicas:
      totalReplicas: 12
      rebalance: true
      clustersByLabel:
        - clusterSelector:
            matchLabels: { size: large }
          weight: 2
        - clusterSelector:
            matchLabels: { size: small }
          weight: 1
          maxReplicas: 4
