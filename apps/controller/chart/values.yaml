# values.schema.json describes each value. The control plane's own settings are in its KubeFedConfig.
scope: Cluster
federatedGroups: [types.kubefed.io]
resourceLock: configmaps
clusterSources: []

gateway:
  enabled: false
  port: 8443
  certificateSecret: ""
  service:
    type: ClusterIP
    port: 443
    annotations: {}
    loadBalancerSourceRanges: []

credentialProviders: []
plugins:
  volume: {}
  initContainers: []
serviceAccountAnnotations: {}

monitoring:
  serviceMonitor: false
  alerts: false
  dashboard: false
  labels: {}
  selector: ""

image:
  repository: fedkit.invalid/fedkit
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicaCount: 2
resources:
  requests: { cpu: 100m, memory: 192Mi }
  limits: { memory: 1Gi }
logLevel: 2
extraArgs: []
env: {}

podAnnotations: {}
podLabels: {}
serviceLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
