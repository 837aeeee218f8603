{{/*
The chart holds no manifest of its own that config/ also has. generated/ is
config/ as kustomize renders it, and the templates apply the values to that.
*/}}

{{/* The objects of one generated file, moved to the release's namespace, as a JSON list. */}}
{{- define "reviewbudget.load" -}}
{{- $root := index . 0 -}}
{{- $objects := list -}}
{{- range $root.Files.Get (printf "generated/%s.yaml" (index . 1)) | splitList "\n---\n" -}}
{{- $object := fromYaml . -}}
{{- if $object.Error }}{{ fail $object.Error }}{{ end -}}
{{- $objects = append $objects $object -}}
{{- end -}}
{{- toJson $objects | replace "reviewbudget-system" $root.Release.Namespace -}}
{{- end -}}

{{/* One object as a YAML document, with the common labels. */}}
{{- define "reviewbudget.emit" -}}
{{- $root := index . 0 -}}
{{- $labels := dict "app.kubernetes.io/name" "reviewbudget" "app.kubernetes.io/instance" $root.Release.Name "app.kubernetes.io/version" ($root.Chart.AppVersion | replace "+" "_") }}
---
{{ toYaml (merge (index . 1) (dict "metadata" (dict "labels" $labels))) }}
{{- end -}}
