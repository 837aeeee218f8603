# Lets the operator read its own pod, to run Simulation Jobs from the same image.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reviewbudget-own-pod
  namespace: reviewbudget-system
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [get]
