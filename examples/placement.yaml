# yaml-language-server: $schema=../packages/federation-client/policy.schema.json
# A policy for app/app.yaml: it runs in two European clusters, and one that is lost is replaced.
app:
  name: hello
  placement:
    groups:
      - name: eu
        clusterSelector:
          matchLabels: { region: eu }
        count: 2
        spreadBy: zone
        prefer:
          - matchLabels: { site: on-premises }
    replaceAfter: 2m
rules:
  # Its four replicas are divided between the two.
  - match: { kind: Deployment }
    replicas: {}
