apiVersion: v1
kind: Service
metadata:
  name: reviewbudget
  namespace: reviewbudget-system
spec:
  selector:
    app.kubernetes.io/name: reviewbudget
    app.kubernetes.io/component: operator
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
    - {name: metrics, port: 8443, targetPort: metrics}
