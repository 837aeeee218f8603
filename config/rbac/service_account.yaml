apiVersion: v1
kind: ServiceAccount
metadata:
  name: reviewbudget
  namespace: reviewbudget-system
