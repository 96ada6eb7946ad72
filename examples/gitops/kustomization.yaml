# This file goes beside the output of "fedkit federate --complete". See docs/gitops.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - shop.yaml
patches:
  # Other objects depend on these four kinds, so neither Flux nor Argo CD may delete them.
  - target:
      kind: (Namespace|FederatedNamespace|CustomResourceDefinition|FederatedTypeConfig)
    patch: |
      kind: any
      metadata:
        name: any
        annotations:
          kustomize.toolkit.fluxcd.io/prune: disabled
          argocd.argoproj.io/sync-options: Prune=false,Delete=false
