# Makes Argo CD apply the folder "fleet" of your repository to the host. See docs/argo-cd.md.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
  annotations:
    # The host works out the diff, so the fields that fedkit adds are not counted as drift.
    argocd.argoproj.io/compare-options: ServerSideDiff=true
spec:
  project: default
  source:
    repoURL: https://git.example.com/shop.git
    targetRevision: main
    path: fleet
  destination:
    # This must be the host. The address below is the cluster that Argo CD runs in.
    server: https://kubernetes.default.svc
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - ServerSideApply=true
      # A foreground deletion would remove an object's DNSEndpoint while its copies still serve.
      - PrunePropagationPolicy=background
