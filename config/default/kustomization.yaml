apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../crd
  - ../manager
  - ../rbac
  - ../roles
  - ../webhook
labels:
  - pairs: {app.kubernetes.io/name: reviewbudget}
