# Ordinary manifests. The fleet as a whole runs from 3 to 12 workers.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
    spec:
      containers:
        - name: worker
          image: nginx:1.27
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: worker }
  minReplicas: 3
  maxReplicas: 12
  # Each member reads its own metrics, of any kind. This one needs an adapter for external metrics.
  metrics:
    - type: External
      external:
        metric: { name: requests-per-second }
        target: { type: AverageValue, averageValue: "100" }
