{{- $options := dict "ServiceMonitor" .Values.metrics.serviceMonitor "PrometheusRule" .Values.metrics.prometheusRule }}
{{- range $object := include "reviewbudget.load" (list $ "prometheus") | fromJsonArray }}
  {{- $option := get $options $object.kind }}
  {{- if $option.enabled }}
    {{- $_ := set $object.metadata "labels" (deepCopy ($option.labels | default dict)) }}
    {{- include "reviewbudget.emit" (list $ $object) }}
  {{- end }}
{{- end }}
{{- if .Values.metrics.dashboard.enabled }}
  {{- $metadata := dict "name" "reviewbudget-dashboard" "namespace" .Release.Namespace "labels" (deepCopy (.Values.metrics.dashboard.labels | default dict)) }}
  {{- $data := dict "reviewbudget.json" (.Files.Get "generated/dashboard.json") }}
  {{- include "reviewbudget.emit" (list $ (dict "apiVersion" "v1" "kind" "ConfigMap" "metadata" $metadata "data" $data)) }}
{{- end }}
