apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases # generated from api/
  - guard.yaml
patches:
  - path: keep.yaml
    target: {kind: CustomResourceDefinition}
