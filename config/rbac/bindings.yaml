apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: reviewbudget-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reviewbudget-manager}
subjects:
  - {kind: ServiceAccount, name: reviewbudget, namespace: reviewbudget-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: reviewbudget-auth
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reviewbudget-auth}
subjects:
  - {kind: ServiceAccount, name: reviewbudget, namespace: reviewbudget-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: reviewbudget-ca-bundle
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reviewbudget-ca-bundle}
subjects:
  - {kind: ServiceAccount, name: reviewbudget, namespace: reviewbudget-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: reviewbudget-certificate
  namespace: reviewbudget-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reviewbudget-certificate}
subjects:
  - {kind: ServiceAccount, name: reviewbudget, namespace: reviewbudget-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: reviewbudget-leader-election
  namespace: reviewbudget-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reviewbudget-leader-election}
subjects:
  - {kind: ServiceAccount, name: reviewbudget, namespace: reviewbudget-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: reviewbudget-own-pod
  namespace: reviewbudget-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reviewbudget-own-pod}
subjects:
  - {kind: ServiceAccount, name: reviewbudget, namespace: reviewbudget-system}
