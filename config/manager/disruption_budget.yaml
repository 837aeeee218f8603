apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: reviewbudget
  namespace: reviewbudget-system
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: reviewbudget
      app.kubernetes.io/component: operator
