# A long-lived authority signs the serving certificate, so that a renewal
# changes no CA bundle while the kubelet is still refreshing the volume.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: reviewbudget-self-signed
  namespace: reviewbudget-system
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: reviewbudget-ca
  namespace: reviewbudget-system
spec:
  isCA: true
  commonName: reviewbudget-ca
  secretName: reviewbudget-ca
  duration: 87600h
  privateKey: {rotationPolicy: Never}
  issuerRef: {name: reviewbudget-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: reviewbudget-ca
  namespace: reviewbudget-system
spec:
  ca: {secretName: reviewbudget-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: reviewbudget
  namespace: reviewbudget-system
spec:
  secretName: reviewbudget-tls
  dnsNames: [reviewbudget.reviewbudget-system.svc]
  issuerRef: {name: reviewbudget-ca}
