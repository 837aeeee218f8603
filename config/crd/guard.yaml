# Deleting a CRD deletes every object of its kind, past all admission. This
# refuses it, so that `kubectl delete` on the whole installer keeps the ledgers.
# No policy can protect a policy, so a finalizer keeps this one in force through
# that same command, and a second try deletes no more than the first.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: reviewbudget-keep-crds
  finalizers: [reviewbudget.io/keep]
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: ["*"]
        resources: [customresourcedefinitions]
        operations: [DELETE]
    # The selector keeps this policy away from every other CRD.
    objectSelector:
      matchLabels: {reviewbudget.io/keep: "true"}
  validations:
    - expression: "false"
      reason: Forbidden
      message: >-
        this CRD is kept, because deleting it deletes every object of its kind.
        To delete it anyway, first remove its label reviewbudget.io/keep.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: reviewbudget-keep-crds
  finalizers: [reviewbudget.io/keep]
spec:
  policyName: reviewbudget-keep-crds
  validationActions: [Deny]
