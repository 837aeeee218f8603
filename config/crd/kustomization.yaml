# What outlives the operator: the CRDs, and the policies that protect their objects.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases # generated from api/
  - guard.yaml
  - ../policy
patches:
  - path: keep.yaml
    target: {name: .*}
