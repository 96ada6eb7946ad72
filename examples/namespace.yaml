# A namespace on the host, and the FederatedNamespace that puts it in every production member.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: types.kubefed.io/v1beta1
kind: FederatedNamespace
metadata:
  name: shop
  namespace: shop
spec:
  placement:
    clusterSelector:
      matchLabels:
        env: production
