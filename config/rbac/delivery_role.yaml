# Lets the operator read the Secrets that sign deliveries. It is bound to no one
# by default, because RBAC cannot limit it to the Secrets with the right label.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reviewbudget-delivery
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
