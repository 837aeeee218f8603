{{- range $object := include "reviewbudget.load" (list $ "rbac") | fromJsonArray }}
  {{- $name := $object.metadata.name }}
  {{- if and $.Values.certManager.enabled (has $name (list "reviewbudget-certificate" "reviewbudget-ca-bundle")) }}
    {{- continue }}
  {{- end }}
  {{- if and $.Values.watchNamespaces (eq $name "reviewbudget-manager") (eq $object.kind "ClusterRoleBinding") }}
    {{- range $.Values.watchNamespaces }}
      {{- include "reviewbudget.emit" (list $ (merge (dict "kind" "RoleBinding" "metadata" (dict "namespace" .)) (deepCopy $object))) }}
    {{- end }}
  {{- else }}
    {{- include "reviewbudget.emit" (list $ $object) }}
  {{- end }}
{{- end }}
{{- range .Values.delivery.secretNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: reviewbudget-delivery
  namespace: {{ quote . }}
  labels: {app.kubernetes.io/name: reviewbudget}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reviewbudget-delivery}
subjects:
  - {kind: ServiceAccount, name: reviewbudget, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
{{- with .Values.metrics.readers }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: reviewbudget-metrics-reader
  labels: {app.kubernetes.io/name: reviewbudget}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reviewbudget-metrics-reader}
subjects:
  {{- range . }}
  - {kind: ServiceAccount, name: {{ quote .name }}, namespace: {{ quote .namespace }}}
  {{- end }}
{{- end }}
