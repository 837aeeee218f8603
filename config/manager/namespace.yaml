apiVersion: v1
kind: Namespace
metadata:
  name: reviewbudget-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
