apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reviewbudget-leader-election
  namespace: reviewbudget-system
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [reviewbudget]
    verbs: [get, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
