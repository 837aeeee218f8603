# Lets the operator keep the certificate that it issues itself.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reviewbudget-certificate
  namespace: reviewbudget-system
rules:
  # RBAC cannot limit a create by name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [reviewbudget-tls]
    verbs: [get, update]
