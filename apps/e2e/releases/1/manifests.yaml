apiVersion: apps/v1
kind: Deployment
metadata: { name: web, annotations: { team: shop } }
spec:
  replicas: 1
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: app, image: "app:1", args: [--old] }] }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec: { type: NodePort, selector: { app: web }, ports: [{ port: 80 }] }
---
apiVersion: v1
kind: Secret
metadata: { name: login }
stringData: { user: shop, old: stale }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: web }
imagePullSecrets: [{ name: registry }]
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec:
  template:
    spec: { restartPolicy: Never, containers: [{ name: app, image: "app:1" }] }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: applied, annotations: { fedkit.io/update-strategy: ServerSideApply } }
data: { color: red }
