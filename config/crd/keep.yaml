# Marks each object so that kubectl, Helm, Flux and Argo CD all leave it behind.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: all
  labels:
    reviewbudget.io/keep: "true"
  annotations:
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
